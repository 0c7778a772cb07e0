#!/bin/bash -e
# Each kind of question has its yes and its no.
. "$(dirname "$0")/common.bash"
quick
needs clang-14

for cc in gcc clang-14; do
  export CC=$cc
  answers header:stdio.h yes header:absent.h no:missing-header
  answers function:chmod yes function:chflags no:missing-symbol function:absent no:missing-symbol
  answers symbol:EOF@stdio.h yes symbol:puts@stdio.h yes \
    symbol:strlen@stdio.h no:missing-symbol symbol:x@absent.h no:missing-header
  answers sizeof:short yes:2 'sizeof:char[300]' yes:300 sizeof:int64_t@stdint.h yes:8 \
    'sizeof:struct absent' no:missing-symbol
  answers library:m@cos yes library:m@absent no:missing-symbol library:absent no:missing-library
  answers flag:-Wshadow yes flag:-Wno-shadow yes cxxflag:-fno-rtti yes \
    flag:-Wno-made-up no:unknown-flag flag:-fmade-up no:unknown-flag
  answers ldflag:-Wl,-z,now yes ldflag:-Wl,-z,made-up no:ignored-flag
done
