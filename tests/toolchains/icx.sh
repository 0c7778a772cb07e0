#!/bin/bash -e
# Intel's icx is a Clang to us, and another compiler with another version to CMake.
. "$(dirname "$0")/common.bash"
icx=$TOOLS_DIR/intel/bin/icx
needs "$icx" qemu-x86_64

answers_are_right --cc "$icx"
holds '.compilers.c.id == "clang"'
exits 1 buildprobe check --json --cc "$icx" flag:-xCORE-AVX2 flag:-xMADE-UP
holds '[.probes["flag:-xCORE-AVX2", "flag:-xMADE-UP"].builds] == ["yes", "no"]'

build_example --cc "$icx" --set USE_CUDA=off --set USE_OPENMP=off
grep -qr 'CMAKE_CXX_COMPILER_ID "IntelLLVM"' build/CMakeFiles
exits 0 qemu-x86_64 -cpu Haswell build/selfcheck
picked avx2 avx2 avx2 scalar
