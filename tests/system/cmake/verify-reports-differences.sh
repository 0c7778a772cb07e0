#!/bin/bash -e
# --verify reports each difference.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(unsteady NONE)
file(APPEND ${CMAKE_SOURCE_DIR}/visits x)
file(READ ${CMAKE_SOURCE_DIR}/visits visits)
set(VISITS ${visits} CACHE STRING "")
file(WRITE ${CMAKE_BINARY_DIR}/config.h "\n#define VISITS ${visits}\n")
EOF

exits 1 buildprobe cmake --json --verify -- -B out
holds '[.differences[].what] == ["VISITS:STRING", "config.h:2"]'
equals visits xx
