#!/bin/bash -e
# One build of the example is right on new and old x86 CPUs.
. "$(dirname "$0")/common.bash"
needs clang-14 qemu-x86_64

runs_everywhere() {
  exits 0 build/selfcheck
  CUDA_VISIBLE_DEVICES='' exits 0 qemu-x86_64 -cpu Haswell build/selfcheck
  picked avx2 avx2 avx2 openmp
  CUDA_VISIBLE_DEVICES='' exits 0 qemu-x86_64 -cpu Nehalem build/selfcheck
  picked openmp scalar scalar openmp
}

# GCC takes all that the default profile gives, CUDA too where nvcc is installed.
build_example --cc gcc --set USE_AVX512=on
runs_everywhere
build_example --cc clang-14 --set USE_CUDA=off --set USE_AVX512=off --set USE_AVX512_VNNI=off
runs_everywhere
