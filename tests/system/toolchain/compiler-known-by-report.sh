#!/bin/bash -e
# A compiler is known by what it reports, not by its name.
. "$(dirname "$0")/../prelude.bash"
needs ccache clang-14

write 'my tools/gcc' '#!/bin/sh' 'exec clang-14 "$@"'
exits 0 buildprobe check --json --cc 'my tools/gcc' header:stdio.h
holds '.compilers.c | .id == "clang" and (.version | startswith("14."))'

CCACHE_DIR=$PWD/c CC='ccache gcc --sysroot=/' exits 0 buildprobe check --json header:stdio.h cxxflag:-fno-rtti
holds '.compilers.c.id == "gcc" and .compilers.cxx.id == "gcc"'
holds '.target | .arch == "x86_64" and .os == "linux" and .endian == "little"'

write 'my tools/anonymous' '#!/bin/sh' 'exec gcc -D__PCC__ "$@"'
exits 0 buildprobe check --json --cc 'my tools/anonymous' sizeof:int
holds '.compilers.c.id == "cc" and .probes[].value == 4'

write buildprobe.toml format=1
exits 0 buildprobe run --cc gcc
contains "$stdout" glibc 'libstdc++, linker bfd'
