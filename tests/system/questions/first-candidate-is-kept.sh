#!/bin/bash -e
# The first candidate that builds is kept.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang-14

write p.toml <<'EOF'
format = 1
[probe.pick]
candidates = [['-fmade-up'], ['-Wmade-up'], ['-DB=0'], ['-DB=1']]
code = 'int main(void) { return B; }'
EOF

exits 0 buildprobe check --json --cc clang-14 --probes p.toml pick
holds '.probes.pick.flags == ["-DB=0"]'
