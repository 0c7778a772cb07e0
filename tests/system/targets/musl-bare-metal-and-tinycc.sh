#!/bin/bash -e
# musl, bare metal and TinyCC get true answers.
. "$(dirname "$0")/../prelude.bash"
needs musl-gcc arm-none-eabi-gcc tcc

exits 1 buildprobe check --json --cc musl-gcc threads flags.fortify function:backtrace
holds '[.probes.threads.runs, .probes["flags.fortify", "function:backtrace"].builds] == ["yes", "no", "no"]'

exits 1 buildprobe check --json --cc 'arm-none-eabi-gcc -mcpu=cortex-m4' --compile-only \
  'sizeof:void*' function:made_up arm.neon
holds '.target.os == "none" and .probes["sizeof:void*"].value == 4'
holds '[.probes["function:made_up", "arm.neon"].builds] == ["unknown", "no"]'

exits 1 buildprobe check --json --cc tcc threads openmp flags.lto x86.avx2
holds '[.probes.threads.runs, .probes["openmp", "flags.lto", "x86.avx2"].builds] == ["yes", "no", "no", "no"]'
