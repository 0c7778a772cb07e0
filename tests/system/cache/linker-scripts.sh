#!/bin/bash -e
# The cache follows linker scripts of any name into their files and folders.
. "$(dirname "$0")/common.bash"

write board 'INCLUDE MEMORY_MAP'
write MEMORY_MAP 'PROVIDE(other = 0x10);'
export LDFLAGS="-no-pie -L$PWD $PWD/board"
expect no function:f

write MEMORY_MAP "SEARCH_DIR($PWD/rom) INPUT(code)"
mkdir rom
object rom/code 'int f(void) { return 0; }'
expect yes function:f

object rom/code 'int g(void) { return 0; }'
expect no function:f
