#!/bin/bash -e
# What one header of a batch defines or declares answers no question about another.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

write inc/gives.h 'int puts(const char *);' 'int given(void) { return puts(""); }'
write inc/wants.h 'int given(void);'
export CFLAGS=-Iinc

for cc in gcc clang-14; do
  exits 1 buildprobe check --json --cc $cc symbol:given@gives.h symbol:given@wants.h
  holds '[.probes[].builds] == ["yes", "no"]'
  exits 1 buildprobe check --json --cc $cc symbol:puts@stdio.h symbol:given@wants.h
  holds '[.probes[].builds] == ["no", "yes"]'
done
