#!/bin/bash -e
# A target without its C library is not taken for this machine.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang-14

exits 1 buildprobe check --json --compile-only --cc 'clang-14 --target=mips64-linux-gnuabi64' x86.sse2
holds '.target.arch == "mips64" and .target.endian == "big" and .probes[].cause == "other-architecture"'
