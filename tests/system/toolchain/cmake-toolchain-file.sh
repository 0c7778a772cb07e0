#!/bin/bash -e
# A CMake toolchain file gives the compiler, target and emulator.
. "$(dirname "$0")/../prelude.bash"
needs clang-19 aarch64-linux-gnu-gcc qemu-aarch64

write 'my tools/triple.cmake' 'set(triple aarch64-linux-gnu)'
write 'my tools/t.cmake' <<'EOF'
include("${CMAKE_CURRENT_LIST_DIR}/triple.cmake")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER $ENV{WHICH})
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/${triple} -cpu cortex-a76)
EOF

for compiler in clang-19 aarch64-linux-gnu-gcc; do
  CC=gcc WHICH=$compiler exits 0 buildprobe check --json --toolchain 'my tools/t.cmake' arm.dotprod arm.sve
  holds '[.probes["arm.dotprod", "arm.sve"].runs] == ["yes", "no"]'
done
