#!/bin/bash -e
# OpenMP without its runtime does not build.
. "$(dirname "$0")/common.bash"
needs clang-19

CC=clang-19 answers openmp no:missing-header
