#!/bin/bash -e
# The sets that Debian 12's compilers or QEMU lack: GCC 16 builds those of x86, and QEMU 10.2 runs SME2.
. "$(dirname "$0")/../system/dispatch/common.bash"
gcc=$TOOLS_DIR/gcc-16/bin/x86_64-conda-linux-gnu-gcc
qemu=$TOOLS_DIR/qemu/bin/qemu-execve-aarch64
needs "$gcc" "$qemu" qemu-aarch64 clang-19 aarch64-linux-gnu-gcc

exits 0 buildprobe check --json --cc "$gcc" x86.{avx_vnni_int8,amx_fp16,avx10_1,avx10_2,apx}
holds 'all(.probes[]; .builds == "yes" and (.runs == "yes" or .cause == "cpu-lacks-feature"))'

# With no flag but this one, the compiler chooses the instructions of AVX10.2 by itself.
write halves.c 'typedef __bf16 halves __attribute__((vector_size(64)));' 'void twice(halves *a) { *a += *a; }'
"$gcc" -O2 -mavx10.2 -shared halves.c -o halves.so
PATH=$TOOLS_DIR/gcc-16/x86_64-conda-linux-gnu/bin:$PATH exits 1 buildprobe audit --baseline x86-64-v4 halves.so
contains "$stdout" x86.avx10_2

write_backends SME=arm.sme SME2=arm.sme2
exits 0 buildprobe run --json --emit dispatch --cc 'clang-19 --target=aarch64-linux-gnu' --runner "$qemu -cpu max -L /usr/aarch64-linux-gnu"
holds '.probes["arm.sme2"].runs == "yes"'
aarch64-linux-gnu-gcc -static names.c
finds 'SME SME2' "$qemu" -cpu max ./a.out
finds SME qemu-aarch64 -cpu max ./a.out
