#!/bin/bash -e
# doctor finds link flags that let undefined symbols through.
. "$(dirname "$0")/common.bash"

exits 1 doctor --cc gcc --ldflags '-lm -Wl,--unresolved-symbols=ignore-all'
found undefined-symbols-allowed '.culprits == ["-Wl,--unresolved-symbols=ignore-all"] and .fix_tested' 'Undefined symbols get through'
