#!/bin/bash -e
# LSX and LASX are probed, detected and audited. Debian 12 has no C library for LoongArch, so programs get zig's copy of
# musl's headers and the few functions below. QEMU has LASX from 8.2; an older one shows only that the CPU lacks both.
. "$(dirname "$0")/../dispatch/common.bash"
needs clang-19 ld.lld-19 llvm-objdump-19 qemu-loongarch64 zig

cat >libc.c <<'EOF'
int main(int, char **);
static unsigned long *vector;
static long call(long number, long first, const void *second, long third) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = first, a1 __asm__("a1") = (long)second, a2 __asm__("a2") = third;
  __asm__ volatile("syscall 0" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8");
  return a0;
}
int printf(const char *text, ...) { while (*text) call(64, 1, text++, 1); return 0; }
int puts(const char *text) { return printf(text) + printf("\n"); }
char *getenv(const char *name) { return 0; }
unsigned long getauxval(unsigned long key) {
  for (unsigned long *pair = vector; pair[0]; pair += 2) if (pair[0] == key) return pair[1];
  return 0;
}
void start(unsigned long *stack) {
  for (vector = stack + stack[0] + 2; *vector++;) {}
  call(94, main(stack[0], (char **)stack + 1), 0, 0);
}
__asm__(".globl _start\n_start: move $a0, $sp\n b start");
EOF
headers=$(dirname "$(readlink -f "$(command -v zig)")")/../lib/zig/libc/include
cc=(clang-19 --target=loongarch64-linux-musl -march=loongarch64 -nostdlibinc "-isystem$headers/"{loongarch64-linux,generic}-musl)
link=(-fuse-ld=lld -nostdlib -static "$PWD/libc.o")
"${cc[@]}" -ffreestanding -c libc.c

write_backends LSX=loongarch.lsx LASX=loongarch.lasx
# usage: on CPU 'NAME...'
on() {
  exits 0 buildprobe run --json --emit dispatch --cc "${cc[*]}" --ldflags "${link[*]}" --runner "qemu-loongarch64 -cpu $1"
  holds '.target.arch == "loongarch64" and all(.backends[]; .value) and all(.probes[]; .runs == "yes" or .cause == "cpu-lacks-feature")'
  holds "[.probes | to_entries | reverse[] | select(.value.runs == \"yes\").key[10:] | ascii_upcase] | join(\" \") == \"$2\""
  "${cc[@]}" "${link[@]}" -Wall -Werror names.c
  finds "$2" qemu-loongarch64 -cpu "$1" ./a.out
}
if [[ $(qemu-loongarch64 --version) == *'version 7.'* ]]; then
  on la464 ''
else
  on la464 'LSX LASX'
  on la464,lasx=off LSX
  on la464,lsx=off,lasx=off ''
fi

write sum.c 'typedef int wide __attribute__((vector_size(32)));' 'void twice(wide *a) { *a += *a; }'
for set in lsx lasx; do "${cc[@]}" -O1 "-m$set" -fuse-ld=lld -nostdlib -shared sum.c -o "$set.so"; done
exits 1 buildprobe audit --baseline loongarch64 lsx.so
contains "$stdout" loongarch.lsx
exits 0 buildprobe audit --baseline la64v1.0 lsx.so
exits 1 buildprobe audit --baseline la64v1.0 lasx.so
contains "$stdout" loongarch.lasx
