#!/bin/bash -e
# Instruction sets that are asked in a batch get the answers that each gets alone.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

questions=(x86.sse4_2 x86.avx2 x86.avx512_fp16 x86.amx_int8 x86.lzcnt)
for cc in gcc clang-14; do
  exits 0 buildprobe check --json --cc $cc "${questions[@]}"
  holds '.probes["x86.avx2"].builds == "yes"'
  cp "$stdout" together
  exits 0 buildprobe check --json --cc $cc "${questions[@]}" --no-batch
  diff together "$stdout"
done
