#!/bin/bash -e
# An old assembler costs only the instructions that it lacks.
. "$(dirname "$0")/common.bash"

write old/as '#!/bin/sh' 'exec /usr/bin/as -march=+noavx_vnni "$@"'
CC='gcc -Bold/' answers x86.avx_vnni no:assembler-rejects x86.sse4_2 yes x86.ssse3 yes
