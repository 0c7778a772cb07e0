#!/bin/bash -e
# Headers are compiled to objects where a wrapper refuses the syntax check, even in words that name no cause.
. "$(dirname "$0")/../prelude.bash"

write cc '#!/bin/sh' 'case " $* " in *" -fsyntax-only "*) echo no thanks >&2; exit 1 ;; esac' 'exec gcc "$@"'
exits 0 buildprobe check --cc ./cc header:stdio.h
exits 1 buildprobe check --json --cc ./cc header:{absent,limits,math,stdio}.h
holds '[.probes[].builds] == ["no", "yes", "yes", "yes"]'

# A crash on one header does not vouch for a syntax check that passes for all others.
write inc/broken.h 'not C'
write cc '#!/bin/sh' 'case " $* " in *" -fsyntax-only "*) if grep -q math.h ./*probe.c; then kill -SEGV $$; fi; exit 0 ;; esac' 'exec gcc "$@"'
CFLAGS=-Iinc exits 1 buildprobe check --json --cc ./cc header:{broken,math}.h
holds '[.probes[].builds] == ["no", "yes"]'
