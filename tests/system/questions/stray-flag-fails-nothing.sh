#!/bin/bash -e
# A stray flag is named and fails nothing.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang-14

CC=clang-14 CXXFLAGS='-O2 -Wno-error=restrict -Wno-unused-command-line-argument' \
  exits 0 buildprobe check --json cxxflag:-mavx512f cxxflag:-Werror
holds '[.findings[] | [.code, .culprits, .fix_tested]] == [["stray-flag", ["-Wno-error=restrict"], true]]'
