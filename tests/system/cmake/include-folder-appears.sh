#!/bin/bash -e
# An include folder that appears changes the answer where its absence is an error.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(folders C)
try_compile(BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return 0; }"
            COMPILE_DEFINITIONS -Werror -Wmissing-include-dirs -I${CMAKE_SOURCE_DIR}/late)
file(APPEND ${CMAKE_SOURCE_DIR}/answers.txt "${BUILT} ")
EOF

exits 0 buildprobe cmake -- -B one
mkdir late
exits 0 buildprobe cmake -- -B two
equals answers.txt 'FALSE TRUE '
