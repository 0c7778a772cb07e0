#!/bin/bash -e
# doctor examines the libraries that are configured, and says so of those that are not.
. "$(dirname "$0")/common.bash"
slow
needs gfortran mpicc.mpich mpiexec.openmpi "$SYSTEM/blas64/libblas64.so"

write root.c '#include <math.h>' 'int count;' 'double root(double x) { return cbrt(x + count++); }'
gcc -fno-pic -c root.c
ar rc libroot.a root.o
CFLAGS=-fPIC LDFLAGS=-L$PWD LIBS=-lroot exits '0|1' buildprobe doctor --json
holds '[.findings[].code] | sort == ["library-needs-more", "library-not-pic"]'
holds '[.not_examined[].subject] | index("the BLAS") != null and index("MPI") != null'
jq -r '.findings[].reproduce' "$stdout" >commands
while read -r command; do
  exits 1 bash -c "$command"
  contains "$stderr" libroot.a
done <commands

FC=gfortran LIBS=-lblas64 MPICC=mpicc.mpich MPIEXEC=mpiexec.openmpi exits '0|1' buildprobe doctor --json
holds '[.findings[].code] | sort == ["integer-size-mismatch", "mpi-launcher-mismatch"]'
holds '.examined | index("the BLAS") != null and index("MPI") != null'

# A command that reproduces a finding needs none of the variables that led to it.
FC=gfortran BLAS_LIBS=-lblas64 exits 1 buildprobe doctor --json
exits 1 sh -c "$(jq -r '.findings[] | select(.code == "integer-size-mismatch").reproduce' "$stdout")"
contains "$stdout" 'integers of 8 bytes'
