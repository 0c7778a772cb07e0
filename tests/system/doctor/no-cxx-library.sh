#!/bin/bash -e
# doctor finds that Clang picked a GCC folder without a C++ library.
. "$(dirname "$0")/common.bash"
needs clang++-14

real=$(dirname "$(gcc -print-libgcc-file-name)")
folder=usr/lib/gcc/x86_64-linux-gnu
mkdir -p $folder/99
ln -s "$real"/crt*.o "$real"/libgcc* $folder/99
ln -s "$real" $folder

exits 1 doctor --cxx "clang++-14 --gcc-toolchain=$PWD/usr"
found no-cxx-library '.fix_tested and (.message | contains("x86_64-linux-gnu/99"))' cstdio
run_agrees --cxx "clang++-14 --gcc-toolchain=$PWD/usr"
