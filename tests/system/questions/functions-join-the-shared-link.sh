#!/bin/bash -e
# Once a link has named the absent functions, the rest share the symbols' link. One that it left unnamed is still a "no".
. "$(dirname "$0")/common.bash"
needs ld.lld

symbols=(symbol:puts@stdio.h symbol:strlen@string.h)
write cc '#!/bin/sh' "echo \"\$*\" >>$PWD/commands" 'exec gcc "$@"'
CC=./cc answers function:fork yes function:made_up no:missing-symbol function:pipe yes "${symbols[0]}" yes "${symbols[1]}" yes
same "$(grep -v -e '-###' commands | grep -c -e '-fno-builtin.* -o probe\( \|$\)')" 2

CC=gcc LDFLAGS='-fuse-ld=lld -Wl,--error-limit=2 -Wl,--gc-sections' \
  exits 1 buildprobe check --json function:{fork,made_up_{1,2,3,4,5,6,7},pipe} "${symbols[@]}"
holds '[.probes | to_entries[] | select(.value.builds == "yes").key] ==
  ["function:fork", "function:pipe", "symbol:puts@stdio.h", "symbol:strlen@string.h"]'
holds '[.probes[] | select(.cause == "missing-symbol")] | length == 7'

# What the functions' own source defines, through the one header that it reads, provides for no symbol.
write inc/limits.h 'int given(void) { return 1; }'
write inc/wants.h 'int given(void);'
CC=gcc CFLAGS=-Iinc answers function:fork yes function:made_up no:missing-symbol "${symbols[0]}" yes \
  symbol:given@wants.h no:missing-symbol
