#!/bin/bash -e
# The cache sees the assembler and the linker change.
. "$(dirname "$0")/common.bash"

write p.toml <<'EOF'
format = 1
[probe.avx]
stage = 'compile'
code = '__asm__("vzeroall");'
EOF
mkdir bin
PATH=$PWD/bin:$PATH

expect yes --probes p.toml avx
write bin/as '#!/bin/sh' 'exec "$(dirname "$0")/real-as" "$@"'
write bin/real-as '#!/bin/sh' 'exec /usr/bin/as -march=+noavx "$@"'
expect no --probes p.toml avx
write bin/real-as '#!/bin/sh' 'exec /usr/bin/as "$@"'
expect yes --probes p.toml avx

expect no function:extra
write bin/ld '#!/bin/sh' 'exec /usr/bin/ld "$@" --defsym=extra=_start'
expect yes function:extra
