#!/bin/bash -e
# doctor prefers another assembler to giving up the flag that the old one refuses.
. "$(dirname "$0")/common.bash"

write old/as <<'EOF'
#!/bin/sh
case $* in *--gdwarf-5*) echo "as: unrecognized option '--gdwarf-5'" >&2; exit 1; esac
exec /usr/bin/as "$@"
EOF

PATH=$PWD/old:$PATH exits 1 doctor --cc gcc --cflags '-O2 -g'
found old-assembler '.culprits == ["-g"] and .fix_tested and (.fix | contains("-B"))' gdwarf-5
