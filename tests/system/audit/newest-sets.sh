#!/bin/bash -e
# Each instruction is put into its own set, also where it is newer than GNU's objdump and LLVM's has to read it.
. "$(dirname "$0")/common.bash"
needs clang-19 ld.lld-19 llvm-objdump-19 {aarch64,riscv64}-linux-gnu-objdump

# usage: sorts 'COMPILER FLAG...' BASELINE SET=INSTRUCTION...
sorts() {
  local row index=0 rows=("${@:3}")
  for row in "${rows[@]}"; do printf '.globl f%d\n.type f%d,%%function\nf%d:\n%s\nret\n' $index $index $((index++)) "${row#*=}"; done >code.s
  $1 -c code.s
  ld.lld-19 -shared code.o -o code.so
  exits 1 buildprobe audit --json --baseline "$2" code.so
  holds '.findings | map(.code) == ["above-baseline"]'
  for index in "${!rows[@]}"; do holds ".findings[0].evidence | contains(\"f$index: ${rows[index]%%=*}, as in\")"; done
}

sorts 'clang-19 --target=aarch64-linux-gnu -march=armv9-a+sme2+sha3+fp16fml' armv8-a 'arm.sme2=ldr zt0, [x0]' \
  'arm.sme2=fmla za.s[w8, 0, vgx2], {z0.s, z1.s}, z2.s' 'arm.sme=fmopa za0.s, p0/m, p0/m, z0.s, z1.s' \
  'arm.fp16fml=fmlal v0.4s, v1.4h, v2.4h' 'arm.sha3=rax1 v0.2d, v1.2d, v2.2d'
sorts 'clang-19 --target=riscv64-linux-gnu -march=rv64gcv_zfh_zbc_zvbb' rv64gc 'riscv.zfh=fmul.h fa0, fa0, fa1' \
  'riscv.zbc=clmulr a0, a0, a1' 'riscv.zvbb=vcpop.v v8, v8' 'riscv.v=vcpop.m a0, v8'
sorts clang-19 x86-64-v4 'x86.avx512_vbmi2=vpshldvd %zmm0, %zmm1, %zmm2' 'x86.avx512_ifma=vpmadd52huq %zmm0, %zmm1, %zmm2' \
  'x86.avx512_bitalg=vpopcntb %zmm0, %zmm1' 'x86.avx512_vpopcntdq=vpopcntq %ymm0, %ymm1' \
  'x86.avx512_vp2intersect=vp2intersectd %zmm0, %zmm1, %k2' 'x86.avx_vnni_int8=vpdpbssd %ymm0, %ymm1, %ymm2' \
  'x86.amx_fp16=tdpfp16ps %tmm0, %tmm1, %tmm2' 'x86.apx=movl %eax, %r16d' 'x86.apx=addl %eax, %ebx, %ecx' \
  'x86.apx=push2 %rax, %rbx' 'x86.apx=vmovups (%r20), %zmm0'
exits 0 buildprobe audit --json --baseline x86-64-v4 code.o
holds '.findings | length == 1 and (.[0].message | contains("x86.apx"))'

# What no disassembler knows is not passed in silence.
write unknown.s '.globl f' 'f: .byte 0x62, 0xf7, 0x7f, 0x48, 0xff, 0xc0' ret
clang-19 -c unknown.s
ld.lld-19 -shared unknown.o -o unknown.so
for file in unknown.{o,so}; do
  exits '0|1' buildprobe audit --json --baseline x86-64-v4 "$file"
  holds 'any(.findings[]; .code == "not-examined" and (.message | contains("disassembler does not know")))'
done
