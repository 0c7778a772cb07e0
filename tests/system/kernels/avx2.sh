#!/bin/bash -e
# The AVX2 kernels are right, and their mutants are caught.
. "$(dirname "$0")/common.bash"
needs qemu-x86_64

runner=()
exits '0|1' buildprobe check --cc gcc 'runs(x86.avx2)'
if ((status == 1)); then runner=(--runner 'qemu-x86_64 -cpu Haswell'); fi

mutant sgemm.avx2 sgemm/avx2.cpp _fmadd_ps _fnmadd_ps
mutant qgemm.avx2 qgemm/avx2.cpp _mm256_add_epi32 _mm256_adds_epi16
mutant conv.avx2 conv/avx2.cpp 'line + tap + 8' 'line + 8'
verify_and_mutate --cc gcc "${runner[@]}"
