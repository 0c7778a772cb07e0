#!/bin/bash -e
# However the linker was told to let undefined symbols through, a made-up function is no yes.
. "$(dirname "$0")/common.bash"
needs clang-14 ld.lld

for flags in -Wl,-z,undefs -Wl,--noinhibit-exec -Wl,--warn-unresolved-symbols '-Xlinker --unresolved-symbols=ignore-all' -shared; do
  CC=gcc LDFLAGS="$flags -lm" answers function:ink_level no:missing-symbol function:lgamma yes
done
CC=clang-14 LDFLAGS='-fuse-ld=lld -Wl,--noinhibit-exec' answers function:ink_level no:missing-symbol function:getpid yes

# Nothing that buildprobe passes can countermand this one.
write cc '#!/bin/sh' 'exec gcc "$@" -Wl,--unresolved-symbols=ignore-all'
exits 4 buildprobe check --json --cc "$PWD/cc" function:ink_level function:getpid
holds 'all(.probes[]; .builds == "unknown" and (.reason | contains("made up")))'
