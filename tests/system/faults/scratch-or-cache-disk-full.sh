#!/bin/bash -e
# A full scratch disk is never a no, and a full cache disk does no harm.
. "$(dirname "$0")/common.bash"

with_own_mounts
ask() { buildprobe check header:stdio.h function:puts sizeof:long library:m flag:-O2 threads "$@"; }
mkdir disk
mount -t tmpfs -o size=4k none disk

exits 0 ask --cache-dir disk/cache
rm -rf disk/cache

times_full=0
for size in 4 8 16 24 32 48 64 80 96 128 160 192 256; do
  mount -o remount,size=${size}k disk
  TMPDIR=$PWD/disk exits '0|3' ask
  if ((status == 3)); then
    grep -i 'no space left' "$stdout" "$stderr"
    times_full=$((times_full + 1))
  fi
  same "$(ls -A disk)" ''
done
test $times_full -gt 0
exits 0 ask
