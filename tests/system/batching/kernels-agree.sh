#!/bin/bash -e
# Kernels that share their checks and their program get the answers that each gets alone.
. "$(dirname "$0")/../prelude.bash"
needs clang++-14

kernels=(kernel.sgemm.avx2 kernel.conv.scalar kernel.qgemm.avx512_vnni kernel.spconv.openmp)
links() { grep -c 'cache miss.* -O3 .* 1probe\.o' "$stderr"; }

for cxx in g++ clang++-14; do
  exits 0 buildprobe check --json --explain-misses --cxx $cxx "${kernels[@]}"
  same "$(links)" 1
  cp "$stdout" together
  exits 0 buildprobe check --json --explain-misses --cxx $cxx "${kernels[@]}" --no-batch
  same "$(links)" 4
  diff together "$stdout"
done
