#!/bin/bash -e
# A full or read-only output folder keeps the earlier files.
. "$(dirname "$0")/common.bash"

with_own_mounts
mkdir disk
mount -t tmpfs -o size=1m none disk
WORD=old exits 0 buildprobe run -o disk/out
cp -r disk/out old

exits 1 cp /dev/zero disk/filler
truncate -s -8K disk/filler
WORD=new exits 3 buildprobe run -o disk/out
grep 'disk/out/.*No space left' "$stderr"
same_inputs old disk/out
same_names old disk/out

rm disk/filler
mount -o remount,ro,bind disk
WORD=new exits 3 buildprobe run -o disk/out
grep 'disk/out/.*Read-only' "$stderr"
same_inputs old disk/out
