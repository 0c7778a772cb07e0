#!/bin/bash -e
# A run path names this build folder, and not an earlier one.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(paths C)
try_compile(BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return 0; }" COPY_FILE ${CMAKE_BINARY_DIR}/program
            CMAKE_FLAGS "-DLINK_DIRECTORIES=${CMAKE_BINARY_DIR};${CMAKE_SOURCE_DIR}/other" LINK_LIBRARIES m)
EOF
mkdir other

exits 0 buildprobe cmake -- -B first
exits 0 buildprobe cmake --json -- -B second
holds '.answered == 1'
exits 0 readelf -d second/program
contains "$stdout" /second:
lacks "$stdout" /first
