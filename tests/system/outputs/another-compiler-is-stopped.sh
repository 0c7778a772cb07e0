#!/bin/bash -e
# The cache file stops a configure with another compiler.
. "$(dirname "$0")/common.bash"
needs clang-14

write clang.cmake 'set(CMAKE_C_COMPILER clang-14)'
stopped() {
  exits 1 "$@"
  grep -q 'buildprobe[ :]' "$stderr"
}

exits 0 probe
stopped cmake -DCMAKE_C_COMPILER=clang-14 -C out/cache.cmake -B before
stopped cmake -C out/cache.cmake -DCMAKE_C_COMPILER=clang-14 -B after
stopped cmake -C out/cache.cmake -DCMAKE_TOOLCHAIN_FILE=clang.cmake -B file
CC=clang-14 exits 0 cmake -C out/cache.cmake -DCMAKE_C_COMPILER=cc -B alias
exits 0 cmake -C out/cache.cmake -B reused

exits 0 buildprobe run --cc clang-14 -o out
stopped cmake -C out/cache.cmake -B reused
stopped cmake -B reused
