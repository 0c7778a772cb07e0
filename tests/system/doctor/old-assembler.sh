#!/bin/bash -e
# doctor finds an assembler that is older than its compiler.
. "$(dirname "$0")/common.bash"

write old/as <<'EOF'
#!/bin/sh
for word; do case $word in *.s) if grep -q vpdpbusd "$word"; then
  echo "$word: Assembler messages:" >&2; echo "$word:9: Error: no such instruction: vpdpbusd" >&2; exit 1; fi; esac; done
exec /usr/bin/as "$@"
EOF

PATH=$PWD/old:$PATH exits 1 doctor --cc gcc
found old-assembler '.fix_tested and (.fix | contains("-B")) and (.message | contains("x86.avx512_vnni"))' vpdpbusd
