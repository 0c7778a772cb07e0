#!/bin/bash -e
# The cache sees a library installed, edited, shadowed and removed.
. "$(dirname "$0")/common.bash"

export LDFLAGS='-Lfirst -Lsecond'
mkdir first second
object f.o 'int f(void) { return 0; }'
object g.o 'int g(void) { return 0; }'
expect no library:x@f

ar rc second/libx.a f.o
expect yes library:x@f

rm second/libx.a
ar rc second/libx.a g.o
expect no library:x@f

write first/libx.so 'INPUT(libreal.a)'
ar rc first/libreal.a f.o
expect yes library:x@f

rm first/libreal.a
expect no library:x@f
