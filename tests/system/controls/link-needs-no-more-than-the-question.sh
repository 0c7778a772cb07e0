#!/bin/bash -e
# A board without a heap, and a version script for other symbols, are not called broken.
. "$(dirname "$0")/common.bash"
needs arm-none-eabi-gcc clang-19 ld.lld

write flash.ld 'MEMORY { ROM (rx) : ORIGIN = 0, LENGTH = 64K }' 'SECTIONS { .text : { *(.text*) } > ROM }'
CC=arm-none-eabi-gcc LDFLAGS='--specs=nosys.specs -nostartfiles -T flash.ld' \
  answers function:strlen yes function:ink_level no:missing-symbol

write pen.map 'PEN_2 { global: pen_open; pen_close; local: *; };'
write broken.map 'PEN_2 { global'
CC=clang-19 LDFLAGS=-fuse-ld=lld exits 1 buildprobe check --json ldflag:-Wl,--version-script={pen,broken}.map
holds '[.probes["ldflag:-Wl,--version-script=pen.map", "ldflag:-Wl,--version-script=broken.map"].builds] == ["yes", "no"]'
