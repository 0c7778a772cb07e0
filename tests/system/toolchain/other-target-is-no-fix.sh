#!/bin/bash -e
# Building for another target is not offered as a fix.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang-14

exits 3 buildprobe check --json --cc 'clang-14 --target=mips64-linux-gnuabi64' header:stdio.h
holds '.findings[0] | .culprits == ["--target=mips64-linux-gnuabi64"] and (.fix | test("install")) and .fix_tested == false'
