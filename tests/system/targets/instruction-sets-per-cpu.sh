#!/bin/bash -e
# Each instruction set runs exactly on the CPUs that have it.
. "$(dirname "$0")/../prelude.bash"
needs qemu-aarch64 clang-19 {aarch64,riscv64,powerpc64le,s390x,i686}-linux-gnu-gcc arm-linux-gnueabihf-gcc

# usage: on TRIPLE EMULATOR CPU QUESTIONS [CLANG]
# Whether every set builds depends on the compiler's version, so the status may be either.
on() {
  local cc=$1-gcc
  if (($# == 5)); then cc="$5 --target=$1"; fi
  exits '0|1' buildprobe check --json --cflags -O2 --cc "$cc" --runner "qemu-$2 -cpu $3 -L /usr/$1" "$4"
}

# Of the probes that build, exactly these run, and the CPU refuses all others.
these_run() {
  holds 'all(.probes[] | select(.builds == "yes"); .runs == "yes" or .cause == "cpu-lacks-feature")'
  holds "[.probes | to_entries[] | select(.value | .builds == \"yes\" and .runs == \"yes\").key | sub(\".*[.]\"; \"\")]
         | sort == (\"$*\" | split(\" \") | sort)"
}

on aarch64-linux-gnu aarch64 cortex-a53 'arm.*'
these_run neon crc32 aes pmull sha2
on aarch64-linux-gnu aarch64 max 'arm.*'
these_run neon crc32 aes pmull sha2 sha3 lse fp16 fp16fml dotprod i8mm bf16 sve sve2
on aarch64-linux-gnu aarch64 max 'arm.sme*' clang-19
these_run sme

on arm-linux-gnueabihf arm cortex-a15 'arm.*'
these_run neon
on arm-linux-gnueabihf arm max 'arm.*'
these_run neon crc32 aes pmull sha2 fp16 dotprod i8mm bf16

on riscv64-linux-gnu riscv64 rv64,zbb=false,zbc=false 'riscv.*' 'clang-19 -fuse-ld=lld'
these_run zba
on riscv64-linux-gnu riscv64 rv64,v=true,vext_spec=v1.0,Zfh=true 'riscv.*' 'clang-19 -fuse-ld=lld'
these_run v zba zbb zbc zfh zvfh

on powerpc64le-linux-gnu ppc64le power8 'ppc.*'
these_run vsx
on powerpc64le-linux-gnu ppc64le power10 'ppc.*'
these_run vsx vsx3 mma

on s390x-linux-gnu s390x max,vxeh2=off 's390.*'
these_run vx vxe

on i686-linux-gnu i386 coreduo 'x86.*'
these_run sse2 sse3
