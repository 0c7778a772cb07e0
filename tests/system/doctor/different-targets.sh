#!/bin/bash -e
# doctor finds C and C++ compilers with different targets.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-g++

exits 1 doctor --cc aarch64-linux-gnu-gcc --cxx g++
found different-targets '.fix_tested and (.fix | contains("aarch64-linux-gnu-g++"))' 'wrong format'

needs musl-gcc
exits 1 doctor --cc musl-gcc --cxx g++
found different-targets '.message | contains("musl")' 'the C libraries differ'
