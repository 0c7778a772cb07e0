#!/bin/bash -e
# conda-forge's GCC 16, with its own sysroot and C++ library.
. "$(dirname "$0")/common.bash"
gcc=$TOOLS_DIR/gcc-16/bin/x86_64-conda-linux-gnu-gcc
needs "$gcc" qemu-x86_64

answers_are_right --cc "$gcc"
holds '.compilers.c | .id == "gcc" and (.version | startswith("16."))'

build_example --cc "$gcc" --set USE_CUDA=off
exits 0 qemu-x86_64 -cpu Haswell build/selfcheck
picked avx2 avx2 avx2 openmp
