#!/bin/bash -e
# An intrinsic has no symbol to link, and is there all the same.
. "$(dirname "$0")/common.bash"
needs clang-14

write inc/pen.h 'unsigned long strlcpy(char *, const char *, unsigned long);'
for compiler in gcc clang-14; do
  CC=$compiler CFLAGS=-Iinc answers symbol:_mm_lfence@emmintrin.h yes symbol:_bswap@x86intrin.h yes \
    symbol:strlcpy@pen.h no:missing-symbol
done
