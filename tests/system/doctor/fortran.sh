#!/bin/bash -e
# Fortran is examined where it is configured, alone and together with C and C++.
. "$(dirname "$0")/common.bash"
needs clang-14 gfortran aarch64-linux-gnu-gfortran
export CC=gcc

FC=gfortran FFLAGS='-O2 -std=f95 -ffixed-form -fdefault-integer-8' exits 0 doctor
holds '.examined | index("the simplest program in C, C++ and Fortran") != null'

FCFLAGS='-O2 -fmade-up' exits 1 doctor
found broken-toolchain '.culprits == ["-fmade-up"] and .fix_tested' -fmade-up

FC=gfortran FFLAGS=-Ofast exits 1 doctor
found changes-process '.culprits == ["-Ofast"]' 'subnormal numbers'

FC=aarch64-linux-gnu-gfortran exits 1 doctor
found different-targets '.message | contains("Fortran")' 'wrong format'

FC=/absent/gfortran exits 3 doctor
holds '[.findings[].culprits] == [["FC=/absent/gfortran"]] and (.examined | index("a small project") != null)'
contains reproduced /absent/gfortran

exits 1 doctor --cc clang-14 --fc gfortran
found two-openmp-runtimes '.message | contains("Fortran")' 'builds, runs wrong'
