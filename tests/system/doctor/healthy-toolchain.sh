#!/bin/bash -e
# doctor has no warning for a healthy toolchain.
. "$(dirname "$0")/common.bash"
needs clang-14 riscv64-linux-gnu-g++ qemu-riscv64

exits 0 buildprobe doctor --cc gcc --cflags '-O2 -Wall -Werror' --cxxflags '-Wall -Werror -fno-rtti -fno-exceptions'
exits 0 buildprobe doctor --cc clang-14 --baseline x86-64-v2 --cflags -march=nehalem
exits 0 doctor --cc riscv64-linux-gnu-gcc --runner 'qemu-riscv64 -L /usr/riscv64-linux-gnu'
holds 'any(.findings[]; .code == "atomics-need-library" and (.fix | contains("-latomic")) and .fix_tested)'
contains reproduced __atomic_
