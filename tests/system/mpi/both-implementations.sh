#!/bin/bash -e
# One wrapper leads to the rest of its MPI, and two ranks run in each language.
. "$(dirname "$0")/common.bash"
needs gfortran

for mpi in openmpi mpich; do
  FC=gfortran MPICC=mpicc.$mpi exits 0 buildprobe check --json 'mpi*'
  holds "all(.probes[]; .runs == \"yes\") and .probes.mpi.value == \"$mpi\" and .findings == []"
  holds '(.probes | length == 5) and (.probes["mpi.version"].value | test("^[3-5][.][0-9]$"))'
done
unset CXX
CC=mpicc.mpich exits 0 buildprobe check --json mpi mpi.cxx mpi.fortran
holds '.probes.mpi.value == "mpich" and .findings == []'
holds '[.compilers[].command[0] | split("/")[-1]] == ["mpicc.mpich", "mpicxx.mpich", "mpifort.mpich"]'
