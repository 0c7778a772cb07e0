#!/bin/bash -e
# doctor and run find flags above the baseline, and doctor those that cancel a feature.
. "$(dirname "$0")/common.bash"

toolchain=(--cc gcc --cflags '-O2 -march=haswell -g' --baseline x86-64-v2)
exits 1 doctor "${toolchain[@]}"
found above-baseline '.culprits == ["-march=haswell"] and .fix_tested' 'is on'

write small.toml 'format = 1' '[option.A]' 'when = "header:stdio.h"'
exits 0 buildprobe run --json --profile small.toml "${toolchain[@]}"
holds 'any(.findings[]; .code == "above-baseline" and .culprits == ["-march=haswell"] and .fix_tested)'

exits 1 doctor --cc gcc --cflags '-mssse3 -O2 -mpopcnt -mno-sse3'
found cancelled-feature '.culprits == ["-mssse3", "-mno-sse3"] and .fix_tested' 'is off'
run_agrees --cc gcc --cflags '-mssse3 -O2 -mpopcnt -mno-sse3'

exits 1 doctor --cc gcc --cflags -march=nehalem --baseline haswell
found contradicted-baseline '.culprits == ["-march=nehalem"]' 'is off'
