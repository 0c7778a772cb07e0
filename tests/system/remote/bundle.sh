#!/bin/bash -e
# A bundle's results answer for its programs and no others.
. "$(dirname "$0")/common.bash"
needs qemu-x86_64

options=(--no-cache --cc gcc --cflags -g "${questions[@]}")
exits 0 buildprobe bundle -o 'the bundle' "${options[@]}"
# The journey may cost the files their modes, and give the results CRLF.
chmod -x 'the bundle'/*
sh 'the bundle/run.sh' qemu-x86_64 -cpu Nehalem | sed 's/$/\r/' >results.txt
exits 1 buildprobe check --json --results results.txt "${options[@]}"
answered_as_on_nehalem

refused() {
  exits 2 buildprobe check --cc gcc --probes p.toml with_library --results r.txt
  contains "$stderr" "$1"
}
sed '$d' results.txt >r.txt
refused 'cut short'
cp p.toml r.txt
refused r.txt:1:
cp results.txt r.txt
replace library.c 7 8
refused 'another bundle'
