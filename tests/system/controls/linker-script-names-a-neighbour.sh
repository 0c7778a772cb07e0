#!/bin/bash -e
# A file that a linker script includes by a relative name is found, and watched.
. "$(dirname "$0")/common.bash"

write board.ld 'INCLUDE rom/symbols.x'
write rom/symbols.x 'PROVIDE(rom_blink = 0x100);'
CC=gcc LDFLAGS='-no-pie board.ld' answers function:rom_blink yes function:rom_beep no:missing-symbol
write rom/symbols.x 'PROVIDE(rom_beep = 0x100);'
CC=gcc LDFLAGS='-no-pie board.ld' answers function:rom_blink no:missing-symbol function:rom_beep yes

# A library may be such a script.
make_archive . real 'int nib(void) { return 0; }'
write lib/libnib.so 'INPUT(libreal.a)'
CC=gcc LDFLAGS=-Llib answers library:nib@nib yes
