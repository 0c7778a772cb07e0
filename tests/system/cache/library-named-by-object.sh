#!/bin/bash -e
# The cache sees a library appear that only the object file names.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 ld.lld

write p.toml <<'EOF'
format = 1
[probe.p]
code = '''#pragma comment(lib, "late")
int main(void) { return 0; }'''
EOF
ask() { buildprobe check --cc clang-14 --ldflags '-fuse-ld=lld -L.' --probes p.toml p; }

exits 1 ask
ar rc liblate.a
exits 0 ask
