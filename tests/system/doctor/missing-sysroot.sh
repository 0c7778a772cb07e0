#!/bin/bash -e
# doctor finds a missing sysroot.
. "$(dirname "$0")/common.bash"
needs clang-14

CPPFLAGS='-DA --sysroot=/absent' exits 1 doctor --cc gcc
found missing-sysroot '.culprits == ["--sysroot=/absent"] and .fix_tested' stdio.h

exits 1 doctor --cc 'clang-14 --target=arm64-apple-macos11'
found missing-sysroot '.culprits == ["--target=arm64-apple-macos11"] and .fix_tested == false' stdio.h
