#!/bin/bash -e
# Fortran is examined where it is configured, alone and together with C and C++.
. "$(dirname "$0")/common.bash"
needs clang-14 gfortran aarch64-linux-gnu-gfortran
slow
export CC=gcc

FC=gfortran FFLAGS='-O2 -std=f95 -ffixed-form -fdefault-integer-8' exits 0 doctor
holds '.examined | index("the simplest program in C, C++ and Fortran") != null'

FC=gfortran FFLAGS=-Ofast exits 1 doctor
found changes-process '.culprits == ["-Ofast"]' 'subnormal numbers'

FC=aarch64-linux-gnu-gfortran exits 1 doctor
found different-targets '.message | contains("Fortran")' 'wrong format'

exits 1 doctor --cc clang-14 --fc gfortran
found two-openmp-runtimes '.message | contains("Fortran")' 'builds, runs wrong'
