#!/bin/bash -e
# The library that one header names by a pragma does not provide another question's symbol.
. "$(dirname "$0")/common.bash"
needs clang ld.lld

write inc/with_m.h '#pragma comment(lib, "m")' 'double sin(double);'
CC=clang CFLAGS=-Iinc LDFLAGS='-fuse-ld=lld -Wl,--error-limit=1' answers symbol:sin@with_m.h yes symbol:puts@stdio.h yes \
  symbol:cos@math.h no:missing-symbol function:made_up no:missing-symbol function:sqrt no:missing-symbol function:fork yes
