#!/bin/bash -e
# A header that changes during its compile is not remembered.
. "$(dirname "$0")/../prelude.bash"
quick

write cc <<'EOF'
#!/bin/sh
here=$(dirname "$0")
if [ -e "$here/racing" ] && grep -qs '<t[.]h>' probe.c; then echo 'typedef char t[2];' >"$here/t.h"; fi
exec gcc "$@"
EOF
ask() {
  write t.h 'typedef char t[1];'
  CFLAGS=-I. exits 0 buildprobe check --json --cc ./cc sizeof:t@t.h
}

touch racing
ask
holds '.probes[].value == 2'

rm racing
ask
holds '.probes[].value == 1'
