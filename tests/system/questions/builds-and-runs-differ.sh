#!/bin/bash -e
# Building and running are two answers.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

on_old_cpu() { buildprobe check --cc gcc --runner 'qemu-x86_64 -cpu Nehalem' "$@"; }

exits 0 on_old_cpu --json x86.avx2 x86.sse4_2
holds '[.probes["x86.avx2", "x86.sse4_2"] | .builds, .runs, .cause]
       == ["yes", "no", "cpu-lacks-feature", "yes", "yes", null]'
exits 1 on_old_cpu 'runs(x86.avx2)'
# Under this flag SSE4.2 is encoded as AVX, which must not be held against it.
exits 0 on_old_cpu --cflags -march=haswell 'runs(x86.sse4_2)'
