#!/bin/bash -e
# The build gets nvcc and its host compiler only where CUDA builds.
. "$(dirname "$0")/../prelude.bash"
needs_optional nvcc

write buildprobe.toml 'format = 1' '[option.USE_CUDA]' 'when = "cuda"'
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p CUDA)' 'add_library(k k.cu)'
write k.cu '__global__ void k() {}'

exits 0 buildprobe run -o out
exits 0 cmake -C out/cache.cmake -DCMAKE_CUDA_ARCHITECTURES=OFF -B b
exits 0 cmake --build b --verbose
same "$(grep -m1 -e '-c .*k.cu' "$stdout" | grep -o ccbin)" ccbin

CUDAHOSTCXX=false exits 0 buildprobe run -o out
contains out/config.h 'USE_CUDA 0'
lacks out/cache.cmake nvcc
lacks out/env.sh nvcc
