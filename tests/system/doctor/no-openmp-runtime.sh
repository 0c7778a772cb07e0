#!/bin/bash -e
# doctor finds a missing OpenMP runtime.
. "$(dirname "$0")/common.bash"
needs clang-19

exits 1 doctor --cc clang-19
found no-openmp-runtime '.evidence | contains("omp.h")' omp.h
