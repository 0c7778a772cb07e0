#!/bin/bash -e
# The default baseline follows the level that the user's flags target.
. "$(dirname "$0")/../prelude.bash"
needs s390x-linux-gnu-gcc

write buildprobe.toml 'format = 1' '[backend.A]' 'needs = ["s390.vxe"]' '[backend.B]' 'needs = ["s390.vxe2"]'

exits 0 buildprobe run --json --cc s390x-linux-gnu-gcc --cflags -march=z14
holds '[.backends.A.value, .backends.B.value] == [true, false]'
exits 0 buildprobe run --json --cc s390x-linux-gnu-gcc --baseline z15
holds '[.backends.A.value, .backends.B.value] == [true, true]'
