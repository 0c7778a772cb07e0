#!/bin/bash -e
# Without a runner the answer is unknown, and the runner to type is given.
. "$(dirname "$0")/../prelude.bash"
needs s390x-linux-gnu-gcc riscv64-linux-gnu-gcc qemu-s390x

exits 0 buildprobe check --json --cc s390x-linux-gnu-gcc s390.vx
holds '.target.endian == "big" and (.probes["s390.vx"] | .runs == "unknown" and .cause == "no-runner")'
holds ".findings[0] | .fix_tested and .fix == \"Pass --runner 'qemu-s390x -L /usr/s390x-linux-gnu'\""

exits 0 buildprobe check --json --cc riscv64-linux-gnu-gcc atomics
holds '.probes.atomics.libraries == ["atomic"]'

names_what_is_missing() {
  CC=s390x-linux-gnu-gcc exits 3 buildprobe check s390.vx "$@"
  contains "$stderr" absent-thing
}
names_what_is_missing --cc absent-thing
names_what_is_missing --runner absent-thing
names_what_is_missing --cflags --sysroot=/absent-thing
