#!/bin/bash -e
# The AArch64 executable does its main job under QEMU, which is given no libraries for it.
. "$(dirname "$0")/common.bash"
needs qemu-aarch64 aarch64-linux-gnu-g++

unpack aarch64 prefix
exits 0 readelf -d prefix/bin/buildprobe
contains "$stdout" 'no dynamic section'
exits 0 qemu-aarch64 prefix/bin/buildprobe run --json --cc aarch64-linux-gnu-gcc \
  --runner 'qemu-aarch64 -L /usr/aarch64-linux-gnu' -o out
holds '.probes["kernel.sgemm.neon"].runs == "yes"'
contains out/config.h 'USE_NEON 1'
