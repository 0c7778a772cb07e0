#!/bin/bash -e
# audit sorts the instructions of the smaller sets, and tells them from lookalikes that every CPU has.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc

# usage: sorts SET INSTRUCTION
# An empty SET stands for the architecture's lowest level.
sorts() {
  write one.s '.globl f' '.type f, %function' "f: $2" '.size f, . - f'
  $cc -c one.s
  exits 0 buildprobe audit --json one.o
  same "$(jq -r '.findings[].evidence' "$stdout")" "${1:+f: $1}"
}
cc=gcc
sorts x86.cx16 'lock cmpxchg16b (%rdi)'
sorts '' 'lock cmpxchg8b (%rdi)'
sorts x86.lahf sahf
sorts x86.xsave 'xsave (%rdi)'
sorts '' 'fxsave (%rdi)'
cc='aarch64-linux-gnu-gcc -march=armv8.4-a+crypto+sha3+fp16fml'
sorts arm.pmull 'pmull2 v0.1q, v1.2d, v2.2d'
sorts '' 'pmull v0.8h, v1.8b, v2.8b'
sorts arm.sha2 'sha256su0 v0.4s, v1.4s'
sorts arm.sha3 'sha512su0 v0.2d, v1.2d'
sorts arm.sha3 'eor3 v0.16b, v1.16b, v2.16b, v3.16b'
sorts arm.fp16fml 'fmlal v0.4s, v1.4h, v2.4h'

# Clang gives an ordinary atomic load an instruction of a set that has no probe.
needs clang-19 qemu-aarch64
write load.c 'int flag = 1;' 'int main(void) { return __atomic_load_n(&flag, __ATOMIC_ACQUIRE) - 1; }'
clang-19 --target=aarch64-linux-gnu -O2 -mcpu=neoverse-n1 load.c -o load
exits 132 qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu cortex-a53 ./load
audit_finds above-baseline '.message | contains("uses RCPC")' --baseline armv8-a --sysroot /usr/aarch64-linux-gnu load
