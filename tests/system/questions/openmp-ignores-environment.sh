#!/bin/bash -e
# OpenMP runs several threads whatever the environment says.
. "$(dirname "$0")/../prelude.bash"
quick

OMP_NUM_THREADS=1 OMP_DYNAMIC=true OMP_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=0 \
  exits 0 buildprobe check --json --cc gcc openmp
holds '.probes.openmp | .runs == "yes" and (.value | test("^[4-9][.][0-9]$"))'
