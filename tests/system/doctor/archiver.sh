#!/bin/bash -e
# The static library is made with the user's AR and RANLIB.
. "$(dirname "$0")/common.bash"
needs clang-14 llvm-ar-14

export CC=clang-14 CFLAGS='-O2 -flto' CXXFLAGS='-O2 -flto'
AR=gcc-ar exits 1 doctor
found broken-archiver '.culprits == ["-flto", "AR=gcc-ar"] and .fix == "Set AR=llvm-ar-14" and .fix_tested' probe.a
AR=gcc-ar run_agrees
AR=llvm-ar-14 RANLIB=llvm-ranlib-14 exits 0 doctor

unset CFLAGS CXXFLAGS
RANLIB=/absent/ranlib exits 1 doctor
found broken-archiver '.culprits == ["RANLIB=/absent/ranlib"] and .fix_tested' /absent/ranlib
AR='ar --thin' exits 0 doctor
