#!/bin/bash -e
# CMake gives a compiler that is made from Clang its maker's version. That stops no configure, but a new version does.
. "$(dirname "$0")/common.bash"
needs clang-14 clang-19

write maker-cc '#!/bin/sh' 'exec clang-14 -D__INTEL_LLVM_COMPILER=20250302 "$@"'
exits 0 buildprobe run --cc "$PWD/maker-cc" -o out
exits 0 cmake -C out/cache.cmake -B same
contains "$stdout" 'IntelLLVM 2025.3.2'

replace maker-cc clang-14 clang-19
exits 1 cmake -C out/cache.cmake -B newer
contains "$stderr" 'buildprobe probed'
