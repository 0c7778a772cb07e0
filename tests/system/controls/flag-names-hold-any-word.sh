#!/bin/bash -e
# A message is weighed by the compiler's words, and not by those in the name of the flag that it quotes.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 ld.lld powerpc64le-linux-gnu-gcc

for word in deprecated experimental redefined overriding; do
  for cc in gcc clang-14; do
    for flag in {-W,-Wno-}$word-made-up; do
      exits 1 buildprobe check --json --cc $cc "flag:$flag"
      holds '.probes[].cause == "unknown-flag"'
    done
  done
done

# Clang suggests -Wdeprecated for the first. The second is for C++.
exits 1 buildprobe check --cc clang-14 flag:-Wdeprecate
exits 1 buildprobe check --json --cc gcc flag:-Wdeprecated-copy
holds '.probes[].cause == "ignored-flag"'
exits 0 buildprobe check --cc gcc flag:-Wdeprecated-declarations cxxflag:-Wdeprecated-copy

# These values are not in quotes of their own.
exits 1 buildprobe check --cc gcc --ldflags=-fuse-ld=lld ldflag:-Wl,-z,deprecated
exits 1 buildprobe check --cc clang-14 'flag:--param deprecated=1'

# GCC only says what else the flag turns off.
exits 0 buildprobe check --cc powerpc64le-linux-gnu-gcc flag:-mno-altivec
