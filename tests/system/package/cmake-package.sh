#!/bin/bash -e
# A project probes its own toolchain through the CMake package.
. "$(dirname "$0")/common.bash"
needs qemu-x86_64 aarch64-linux-gnu-gcc qemu-aarch64 clang-14

write_adopting_project <<<'find_package(buildprobe 0.1 REQUIRED)'
install_into prefix
mv prefix 'moved prefix'
export CMAKE_PREFIX_PATH="$PWD/moved prefix"
builds_and_prints() {
  exits 0 cmake --build b
  exits 0 qemu-x86_64 b/main
  prints "$1"
}

exits 0 cmake -S p -B b '-DCMAKE_C_FLAGS=-DGIVEN="unsigned short"'
builds_and_prints '1 0 1 2'

sleep 1
replace p/buildprobe.toml sizeof:GIVEN sizeof:char
builds_and_prints '1 0 1 1'

exits 0 cmake -S p -B b -DUSE_WIDE=OFF
builds_and_prints '0 0 0 1'

exits 1 cmake -S p -B b -DUSE_NEON=ON
contains "$stderr" USE_NEON

write arm.cmake <<'EOF'
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
EOF
exits 0 cmake -S p -B arm --toolchain "$PWD/arm.cmake"
exits 0 cmake --build arm
exits 0 qemu-aarch64 -L /usr/aarch64-linux-gnu arm/main
prints '0 1 0 1'
