#!/bin/bash -e
# spconv: OpenMP compiles, and two runtimes spoil the results.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

toolchain=(--cc clang-14 --ldflags '-lm -Wl,--no-as-needed -lgomp')
exits 1 buildprobe check --json openmp kernel.spconv.openmp "${toolchain[@]}"
holds '.probes | .openmp.runs == "wrong" and .["kernel.spconv.openmp"].builds == "yes"'

CUDACXX=absent-nvcc exits 1 buildprobe doctor --json "${toolchain[@]}"
holds '.findings | length == 1 and
       (.[0] | .code == "two-openmp-runtimes" and .fix_tested and any(.culprits[]; . == "-lgomp"))'

write loop.c 'void fill(int* a) {' '#pragma omp parallel for' 'for (int i = 0; i < 99; i++) a[i] = i; }'
for cc in gcc clang-14; do
  $cc -fopenmp -shared -fPIC loop.c -o $cc.so
  exits 0 buildprobe audit $cc.so
done
exits 1 buildprobe audit --json gcc.so clang-14.so
holds '[.findings[].code] == ["two-openmp-runtimes"]'
