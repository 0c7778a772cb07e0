#!/bin/bash -e
# A file that the configure rewrites leaves the batches of other checks standing.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(rewriting C)
include(CheckSymbolExists)
foreach(round 1 2)
  file(WRITE ${CMAKE_BINARY_DIR}/a.c "#include \"stddef.h\"\nint main(void) { return ${round}; }")
  try_compile(BUILT ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/a.c)
endforeach()
foreach(name puts putc getc fopen fclose)
  check_symbol_exists(${name} stdio.h HAVE_${name})
endforeach()
EOF

exits 0 buildprobe cmake -- -B first
CFLAGS=-DOTHER exits 0 buildprobe cmake --json -- -B known
holds '.batched == 5'
