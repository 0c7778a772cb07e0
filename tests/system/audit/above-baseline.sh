#!/bin/bash -e
# audit names the functions above a baseline, and spares those that the loader chooses.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc

write x.c <<'EOF'
#define SUM(name) void name(int* restrict a, int* b) { for (int i = 0; i < 64; i++) a[i] += b[i]; }
SUM(plain)
__attribute__((target("avx2"))) SUM(wide)
__attribute__((target_clones("avx2", "default"))) SUM(cloned)
EOF
gcc -O3 -shared -fPIC x.c -o x.so
exits 0 buildprobe audit --baseline x86-64-v3 x.so
audit_finds above-baseline '.message | contains("1 function: wide.")' --baseline x86-64-v2 x.so

write arm.c 'int dot(signed char* a, signed char* b) { int s = 0; for (int i = 0; i < 64; i++) s += a[i] * b[i]; return s; }'
aarch64-linux-gnu-gcc -O3 -march=armv8.4-a -shared arm.c -o arm.so
exits 0 buildprobe audit --baseline armv8.4-a arm.so
audit_finds above-baseline '.message | test("arm.dotprod.*: dot")' --baseline armv8-a arm.so

write count.c 'int count(int* n) { return __atomic_add_fetch(n, 1, __ATOMIC_SEQ_CST); }'
aarch64-linux-gnu-gcc -O2 -s -shared count.c -o outlined.so
aarch64-linux-gnu-gcc -O2 -s -shared -march=armv8.1-a count.c -o inlined.so
exits 0 buildprobe audit --baseline armv8-a outlined.so
audit_finds above-baseline '.message | contains("arm.lse")' --baseline armv8-a inlined.so

exits 2 buildprobe audit --baseline armv8-a x.so
exits 1 buildprobe audit --json arm.so x.so
holds '.findings[0].code == "mixed-architectures"'
