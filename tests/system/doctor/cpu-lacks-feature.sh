#!/bin/bash -e
# doctor blames the flag that this CPU cannot follow.
. "$(dirname "$0")/common.bash"
needs qemu-x86_64

exits 1 doctor --cc gcc --cflags '-O2 -mavx2' --runner 'qemu-x86_64 -cpu Nehalem'
found cpu-lacks-feature '.culprits == ["-mavx2"] and .fix_tested and (.message | contains("stage: CPU"))' 'Illegal instruction'
