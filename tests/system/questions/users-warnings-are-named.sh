#!/bin/bash -e
# A payload that fails only under the user's warnings names them.
. "$(dirname "$0")/../prelude.bash"
quick

write inc/zero.h '#define ZERO 0'
write p.toml <<'EOF'
format = 1
[probe.lax]
code = '''
#include <zero.h>
int main(void) { int unused; return ZERO; }'''
EOF

CFLAGS='-O1 -Wall -g -Iinc -Werror' exits 1 buildprobe check --json --cc gcc --probes p.toml lax
holds '.probes.lax.cause == "user-flags" and (.findings[0] | .culprits == ["-Wall", "-Werror"] and .fix_tested)'
