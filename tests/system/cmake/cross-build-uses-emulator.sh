#!/bin/bash -e
# A cross build runs its programs through the emulator.
. "$(dirname "$0")/../prelude.bash"
needs aarch64-linux-gnu-gcc qemu-aarch64

write arm.cmake <<'EOF'
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
add_compile_definitions(FROM_TOOLCHAIN=7)
EOF
write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(cross C)
try_run(STATUS BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return FROM_TOOLCHAIN + __aarch64__; }")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(UNLINKED SOURCE_FROM_CONTENT a.c "int absent(void); int f(void) { return absent(); }")
file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "${STATUS} ${UNLINKED}")
EOF

exits 0 buildprobe cmake --json -- -B out --toolchain arm.cmake
holds '.answered == 2'
equals out/answers.txt '8 TRUE'
