#!/bin/bash -e
# A cache that is restored on another CPU keeps builds and repeats runs.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

# The driver and the programs both run on the emulated CPU that a file names.
write on-cpu '#!/bin/sh' 'exec qemu-x86_64 -cpu "$(cat "$(dirname "$0")/cpu")" "$@"'
write cc '#!/bin/sh' 'exec "$(dirname "$0")/on-cpu" /usr/bin/gcc "$@"'
ask() { CFLAGS=-march=native buildprobe check --json --cc ./cc --runner ./on-cpu symbol:__SSE4_2__@stddef.h x86.sse4_2; }

write cpu Nehalem
exits 0 ask
holds '[.probes[] | .runs // .builds] == ["yes", "yes"]'

write cpu core2duo
exits 1 ask
holds '[.probes[] | .runs // .builds] == ["no", "no"]'
