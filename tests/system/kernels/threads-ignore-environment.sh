#!/bin/bash -e
# Threaded kernels get their threads whatever the environment says.
. "$(dirname "$0")/../prelude.bash"

folder=$SOURCE_DIR/probes/kernels/spconv
g++ -fopenmp -I"$SOURCE_DIR/probes/include" "$folder/openmp.cpp" "$folder/check.cpp" -o check

OMP_NUM_THREADS=1 OMP_DYNAMIC=true OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team %N' exits 0 ./check
same "$(grep -h team "$stdout" "$stderr" | sort -u)" $'team 3\nteam 4\nteam 7'
