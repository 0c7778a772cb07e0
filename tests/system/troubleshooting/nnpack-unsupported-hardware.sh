#!/bin/bash -e
# NNPACK: it builds for a package, and will not start on this CPU.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

write ci.log '[W NNPACK.cpp:64] Could not initialize NNPACK! Reason: Unsupported hardware.'
exits 1 buildprobe doctor --json --log - <ci.log
holds '.findings[0].code == "unsupported-hardware"'

run=(buildprobe run --json --profile pytorch --set USE_CUDA=off --cc gcc --runner 'qemu-x86_64 -cpu Nehalem')
exits 0 "${run[@]}"
holds '(.options + .backends).USE_NNPACK.value'
exits 0 buildprobe explain USE_NNPACK
contains "$stdout" 'cannot run on this machine'

exits 0 "${run[@]}" --baseline native
holds '(.options + .backends).USE_NNPACK.value == false'
