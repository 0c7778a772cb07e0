#!/bin/bash -e
# The cache sees a change in a header that is named through a macro.
. "$(dirname "$0")/../prelude.bash"
quick

write t.h '#define NAME "u.h"' '#include NAME'
for size in 1 2; do
  write u.h "typedef char t[$size];"
  CFLAGS=-I. exits 0 buildprobe check --json --cc gcc sizeof:t@t.h
  holds ".probes[].value == $size"
done
