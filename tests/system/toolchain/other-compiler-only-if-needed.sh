#!/bin/bash -e
# The other compiler is needed only if a question needs it.
. "$(dirname "$0")/../prelude.bash"
quick

write lonely '#!/bin/sh' 'exec gcc "$@"'
exits 0 buildprobe check --cc ./lonely header:stdio.h
exits 3 buildprobe check --cc ./lonely cxxflag:-Wall
contains "$stderr" --cxx
