#!/bin/bash -e
# The cache sees a precompiled header take the place of a header.
. "$(dirname "$0")/../prelude.bash"

write inc/t.h 'typedef char t[1];'
write other.h 'typedef char t[2];'
export CFLAGS='-Iinc -include t.h'

exits 0 buildprobe check --json --cc gcc sizeof:t
holds '.probes[].value == 1'

gcc -x c-header other.h -o inc/t.h.gch
exits 0 buildprobe check --json --cc gcc sizeof:t
holds '.probes[].value == 2'
