#!/bin/bash -e
# audit finds an executable stack, and exactly those libraries that are seen to leave flush-to-zero on once loaded.
. "$(dirname "$0")/common.bash"
needs clang-14 arm-linux-gnueabihf-gcc aarch64-linux-gnu-gcc qemu-aarch64

write plain.c 'int plain(void) { return 0; }'
write tiny.c '#include <dlfcn.h>' 'volatile double tiny = 1e-310;' \
  'int main(int count, char **words) { return !dlopen(words[1], RTLD_NOW) ? 2 : tiny * 2 == 0; }'
write mode.h <<'EOF'
#ifdef __x86_64__
#define GET() __builtin_ia32_stmxcsr()
#define SET(mode) __builtin_ia32_ldmxcsr(mode)
enum { FLUSH = 0x8000, ROUND_UP = 0x4000 };
#else
#define GET() ({ unsigned long mode; __asm__ volatile("mrs %0, fpcr" : "=r"(mode)); mode; })
#define SET(mode) __asm__ volatile("msr fpcr, %0" : : "r"((unsigned long)(mode)))
enum { FLUSH = 1 << 24, ROUND_UP = 1 << 22 };
#endif
#define INITIALISER __attribute__((constructor)) static void start(void)
volatile int busy;
EOF
write sets.c '#include "mode.h"' 'void flush(void) { SET((GET() & ~FLUSH) | FLUSH); }' 'INITIALISER { busy = 1; flush(); }'
write harmless.c <<'EOF'
#include "mode.h"
void never_called(void) { SET(GET() | FLUSH); }
void kernel(void) { unsigned long saved = GET(); SET(saved | FLUSH); busy = 2; SET(saved); }
void guarded(void) { int on = busy; unsigned long saved = GET(); if (on) SET(saved | FLUSH); kernel(); if (on) SET(saved); }
INITIALISER { guarded(); SET(GET() | ROUND_UP); }
EOF

# usage: agrees COMPILER ARGUMENT...
agrees() {
  local flushes
  "$@" -shared -fPIC -s -o lib.so
  exits '0|1' "${runner[@]}" ./tiny ./lib.so
  flushes=$status
  outcomes+=$flushes
  exits "$flushes" buildprobe audit --json lib.so
  holds "[.findings[].code] == [\"flush-to-zero\"][:$flushes]"
}

for target in x86_64 aarch64; do
  runner=() outcomes=
  if [[ $target == aarch64 ]]; then runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu); fi
  $target-linux-gnu-gcc tiny.c -o tiny
  for compiler in $target-linux-gnu-gcc "clang-14 --target=$target-linux-gnu"; do
    read -ra compiler <<<"$compiler"
    agrees "${compiler[@]}" -Ofast plain.c
    for level in -O0 -O2; do
      agrees "${compiler[@]}" $level sets.c
      agrees "${compiler[@]}" $level harmless.c
    done
  done
  same "$outcomes" 1101011010
done

# The mode lies in a variable of the library's.
runner=() outcomes=
gcc tiny.c -o tiny
write stored.c '#include "mode.h"' 'STORAGE unsigned mode = 0x9fc0;' 'INITIALISER { SET(mode); }'
write replaced.c '#include "mode.h"' 'STORAGE unsigned mode = 0x9fc0;' 'INITIALISER { mode = GET(); SET(mode); }'
for storage in volatile 'static volatile'; do
  agrees gcc -O2 "-DSTORAGE=$storage" stored.c
  agrees gcc -O2 "-DSTORAGE=$storage" replaced.c
done
same "$outcomes" 1010

for instructions in -marm -mthumb; do
  arm-linux-gnueabihf-gcc $instructions -Ofast -shared -fPIC plain.c -o arm.so
  exits 0 buildprobe audit --json --sysroot /usr/arm-linux-gnueabihf arm.so
  holds '[.findings[].code] == ["not-examined"]'
done
arm-linux-gnueabihf-gcc -shared -fPIC plain.c -o arm.so
exits 0 buildprobe audit --json --sysroot /usr/arm-linux-gnueabihf arm.so
holds '.findings == []'

write main.c 'int plain(void);' 'int main(void) { return plain(); }'
gcc -Ofast -shared -fPIC plain.c -o libplain.so
gcc main.c -L. -lplain -Wl,-rpath,'$ORIGIN' -o main
audit_finds flush-to-zero '.message | contains("libplain.so, which main loads, turns on")' main
exits 0 sh -c "$(jq -r '.findings[0].reproduce' "$stdout")"
contains "$stdout" ldmxcsr
gcc -Ofast main.c plain.c -o fast
exits 0 buildprobe audit --json fast
holds '[.findings[].code] == ["flush-to-zero"]'

# Assembly without a note on the stack: among files that have one, and alone, when the library gets no mark at all.
write plain.s '.globl plain' 'plain: ret'
for start_files in -pipe -nostdlib; do
  gcc -shared $start_files plain.s -o libplain.so
  audit_finds executable-stack '.message | contains("libplain.so")' main
done
gcc -shared plain.s -Wl,-z,noexecstack -o libplain.so
exits 0 buildprobe audit main
