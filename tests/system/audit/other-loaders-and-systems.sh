#!/bin/bash -e
# audit follows musl's own rules, a system's ld.so.cache, the CPUs of a baseline, and each named program by itself.
. "$(dirname "$0")/common.bash"
needs musl-gcc /sbin/ldconfig

write leaf.c 'int leaf(void) { return 0; }'
write mid.c 'int leaf(void);' 'int mid(void) { return leaf(); }'
write main.c 'int mid(void);' 'int main(void) { return mid(); }'
mkdir lib
build_with() {
  $1 -shared -fPIC leaf.c -o lib/libleaf.so
  $1 -shared -fPIC mid.c -Llib -lleaf -o lib/libmid.so
  $1 main.c -Llib -lmid -Wl,--enable-new-dtags,-rpath-link,lib,-rpath,'$ORIGIN/lib' -o main
}

# Only musl hands a RUNPATH down.
build_with musl-gcc
./main
exits 0 buildprobe audit --json main
holds '.findings == []'
build_with gcc
exits 127 ./main
audit_finds library-not-on-path '.message | contains("The RUNPATH of main")' main

# What one program has loaded does not help another.
gcc main.c -Llib -Wl,--no-as-needed -lmid -lleaf -Wl,-rpath,'$ORIGIN/lib' -o sound
./sound
audit_finds library-not-on-path true sound main

# The loader needs no section headers.
cp lib/libleaf.so whole.so
dd if=/dev/zero of=lib/libleaf.so bs=1 seek=58 count=6 conv=notrunc status=none
./sound
exits 0 buildprobe audit sound

mkdir -p lib/glibc-hwcaps/x86-64-v3
rm lib/libleaf.so
mv whole.so lib/glibc-hwcaps/x86-64-v3/libleaf.so
exits 0 buildprobe audit --baseline x86-64-v3 sound
exits 1 buildprobe audit --json --baseline x86-64-v2 sound
holds 'all(.findings[]; .code == "missing-library" and (.message | endswith("only on some CPUs: x86-64-v2")))'

write root/etc/ld.so.conf /opt/lib
mkdir -p root/opt/lib
/sbin/ldconfig -r root
gcc -shared -fPIC leaf.c -o root/opt/lib/libleaf.so
audit_finds library-not-on-path '.fix == "Run ldconfig"' --sysroot root main
/sbin/ldconfig -r root
exits 0 buildprobe audit --sysroot root main
