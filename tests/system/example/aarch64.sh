#!/bin/bash -e
# The example cross-builds for AArch64, and is right on new and old CPUs.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-g++ qemu-aarch64

qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
build_example --cc aarch64-linux-gnu-gcc --runner "${qemu[*]} -cpu cortex-a53"

exits 0 "${qemu[@]}" -cpu max build/selfcheck
picked sve i8mm neon openmp
exits 0 "${qemu[@]}" -cpu neoverse-n1 build/selfcheck
picked neon dotprod neon openmp
exits 0 "${qemu[@]}" -cpu cortex-a53 build/selfcheck
picked neon neon neon openmp
