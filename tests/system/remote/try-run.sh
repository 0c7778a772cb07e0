#!/bin/bash -e
# A project's try_run checks get measured answers.
. "$(dirname "$0")/../prelude.bash"
needs aarch64-linux-gnu-gcc qemu-aarch64

write t.cmake 'set(CMAKE_SYSTEM_NAME Linux)' 'set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)'
write a.c <<'EOF'
#include <stdio.h>
int main(int n, char **v) { printf("%s \"${x}\";\n", v[1]); return (char)-1 > 0 ? 3 : 4; }
EOF
write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(p C)
try_run(FIRST BUILT ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/a.c RUN_OUTPUT_VARIABLE SAID ARGS hello)
if(FIRST EQUAL 3)
  include(CheckCSourceRuns)
  check_c_source_runs("int main(void) { return 0; }" SECOND)
endif()
file(WRITE ${CMAKE_BINARY_DIR}/seen "${FIRST} ${SECOND} ${SAID}")
EOF
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
project=(-S . -DCMAKE_TOOLCHAIN_FILE="$PWD/t.cmake")

exits 0 buildprobe try-run --runner "${qemu[*]}" -- "${project[@]}"
exits 0 cmake -C try-run.cmake -B b "${project[@]}"
equals b/seen $'3 1 hello "${x}";\n'

exits 1 cmake -B failed "${project[@]}"
exits 0 buildprobe try-run --build-dir failed --bundle bundle
sh bundle/run.sh "${qemu[@]}" >r.txt
exits 0 buildprobe try-run --build-dir failed --results r.txt -o carried.cmake
contains carried.cmake 'FIRST" "3'

exits 3 buildprobe try-run --build-dir failed --runner false -o never.cmake
absent never.cmake
