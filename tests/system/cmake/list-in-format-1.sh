#!/bin/bash -e
# A list of checks in format 1 is still prepared.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(listed C)
foreach(number RANGE 1 4)
  math(EXPR square "${number} * ${number}")
  try_compile(BUILT_${number} SOURCE_FROM_CONTENT a.c "int main(void) { return ${square}; }")
endforeach()
EOF

exits 0 buildprobe cmake --json --no-cache -- -B unlisted
holds '.batched == 0'
exits 0 buildprobe cmake --json --no-cache --questions "$SOURCE_DIR/tests/data/format-1/checks.txt" -- -B out
holds '.batched == 4'
