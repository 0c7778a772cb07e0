#!/bin/bash -e
# The CUDA kernels build, and need no GPU for that.
. "$(dirname "$0")/../prelude.bash"
needs_optional nvcc

exits 0 buildprobe check --json --cc gcc 'kernel.*.cuda'
holds '[.probes[] | select(.builds == "yes" and .runs != "wrong")] | length == 2'
