#!/bin/bash -e
# A Meson cross file is read as Meson reads it.
. "$(dirname "$0")/common.bash"
needs meson aarch64-linux-gnu-gcc qemu-aarch64

write meson.build "project('p', 'c')" "static_library('p', 'p.c')"
write p.c ''
write cross.txt <<'EOF'
[constants]
triple = 'aarch64-linux-gnu'
[binaries]
c = triple + '-gcc'
ar = triple + '-ar'
exe_wrapper = ['qemu-aarch64', '-L', '/usr' / triple]
[built-in options]
c_args = ['-DFROM_FILE']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
EOF

CFLAGS=-DFROM_ENV exits 0 meson setup --cross-file cross.txt b
same "$(macros_built)" FROM_FILE
same "$(CFLAGS=-DFROM_ENV macros_probed --toolchain cross.txt)" FROM_FILE
exits 0 buildprobe check --toolchain cross.txt 'runs(arm.neon)'
