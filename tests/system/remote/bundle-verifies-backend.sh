#!/bin/bash -e
# A backend is verified by a bundle that ran on its target.
. "$(dirname "$0")/../prelude.bash"
needs aarch64-linux-gnu-gcc qemu-aarch64

write buildprobe.toml 'format = 1' '[backend.DOT]' 'needs = ["arm.dotprod"]' 'dispatch = true'
export CC=aarch64-linux-gnu-gcc

exits 0 buildprobe bundle
sh buildprobe-bundle/run.sh qemu-aarch64 -L /usr/aarch64-linux-gnu >results.txt
exits 0 buildprobe run --json --results results.txt
holds '.backends.DOT.verified'
