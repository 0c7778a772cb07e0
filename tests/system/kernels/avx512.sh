#!/bin/bash -e
# The AVX-512 kernels build, and where they can run are right and their mutants are caught.
. "$(dirname "$0")/common.bash"

exits '0|1' buildprobe check --cc gcc 'runs(x86.avx512_vnni)'
if ((status == 1)); then
  exits 0 buildprobe check --json --cc gcc 'kernel.*.avx512*'
  holds '[.probes[] | select(.builds == "yes" and .runs != "wrong")] | length == 4'
  exit
fi

mutant sgemm.avx512 sgemm/avx512.cpp _mm512_fmadd_ps _mm512_fmsub_ps
mutant qgemm.avx512 qgemm/avx512.cpp _mm512_madd_epi16 _mm512_mullo_epi16
mutant qgemm.avx512_vnni qgemm/avx512_vnni.cpp 'sums, a, b' 'sums, b, a'
mutant conv.avx512 conv/avx512.cpp 'tap < 3' 'tap < 2'
verify_and_mutate --cc gcc
