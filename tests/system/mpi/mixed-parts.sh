#!/bin/bash -e
# The parts of two MPIs, or of another compiler, are found out.
. "$(dirname "$0")/common.bash"
needs clang-14 gfortran

for pair in openmpi:mpich mpich:openmpi; do
  MPICC=mpicc.${pair%:*} MPIEXEC=mpiexec.${pair#*:} exits 1 buildprobe check --json mpi
  holds '.probes.mpi.runs == "wrong" and [.findings[] | [.code, .fix_tested]] == [["mpi-launcher-mismatch", true]]'
done

export MPICC=mpicc.mpich
MPICXX=mpicxx.openmpi exits 1 buildprobe check --json mpi mpi.cxx
holds '[.probes[].builds] == ["yes", "no"] and [.findings[].code] == ["mpi-wrappers-disagree"]'
LIBS=-lmpi exits 1 buildprobe check --json mpi
holds '[.findings[].code] == ["mpi-wrappers-disagree"]'
MPICC=/nonexistent/mpicc exits 1 buildprobe check --json mpi
holds '[.findings[].code] == ["mpi-wrapper-unusable"]'

CC=clang-14 exits 0 buildprobe check --json mpi
holds '[.findings[] | [.code, .fix_tested]] == [["mpi-other-compiler", true]] and (.findings[0].fix | contains("MPICH_CC"))'

# A module with the heading of an older gfortran.
mkdir old
echo "GFORTRAN module version '9' created from mpi.f90" | gzip >old/mpi.mod
write old/mpifort '#!/bin/sh' "mpifort.mpich -show | sed 's| -I| -I$PWD/old -I|'"
FC=gfortran MPIFC=old/mpifort exits 1 buildprobe check --json mpi.fortran
holds '[.findings[] | [.code, .severity]] == [["mpi-fortran-modules", "warning"]]'
