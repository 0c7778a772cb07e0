#!/bin/bash -e
# A library that the loader cannot find is no wrong result.
. "$(dirname "$0")/../prelude.bash"
quick

write p.toml <<'EOF'
format = 1
[probe.far]
stage = 'run'
libraries = ['far']
code = 'int far(void); int main(void) { return far(); }'
EOF
write far.c 'int far(void) { return 0; }'
gcc -shared far.c -o libfar.so

LDFLAGS=-L. exits 0 buildprobe check --json --cc gcc --probes p.toml far
holds '.probes.far | .builds == "yes" and .runs == "unknown" and .cause == "loader-fails"'
