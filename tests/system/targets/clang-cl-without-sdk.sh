#!/bin/bash -e
# clang-cl answers in its own dialect without an SDK.
. "$(dirname "$0")/../prelude.bash"
needs clang-cl-19

exits 1 buildprobe check --json --cc clang-cl-19 --compile-only \
  flag:/arch:AVX9000 flag:/std:c++99 flag:/arch:AVX512 sizeof:long x86.avx2 x86.avx512_vnni
holds '.compilers.c.id == "clang-cl" and .probes["sizeof:long"].value == 4 and .probes["x86.avx2"].flags == ["/arch:AVX2"]'
holds '[.probes["flag:/arch:AVX9000", "flag:/std:c++99", "flag:/arch:AVX512", "x86.avx512_vnni"].builds]
       == ["no", "no", "yes", "yes"]'
