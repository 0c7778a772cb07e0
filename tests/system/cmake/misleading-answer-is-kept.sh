#!/bin/bash -e
# A misleading answer is CMake's too, and doctor finds it in the log.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 "$TOOLS_DIR/bin/cmake"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(p C)
include(CheckCCompilerFlag)
check_c_compiler_flag(-fno-common HAS_IT)
EOF

for cmake in cmake "$TOOLS_DIR/bin/cmake"; do
  CC=clang-14 CFLAGS=-Wno-error=restrict exits 0 buildprobe cmake --json --cmake "$cmake" -- -B out
  holds '.answered == 1'
  contains out/CMakeCache.txt $'HAS_IT:INTERNAL=\n'
  exits 1 buildprobe doctor --json --build-dir out
  holds 'any(.findings[]; .culprits == ["-Wno-error=restrict"] and (tostring | contains("HAS_IT")))'
  rm -r out
  empty_the_cache
done
