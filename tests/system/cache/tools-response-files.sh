#!/bin/bash -e
# The cache follows the linker's and the preprocessor's response files, nested ones too.
. "$(dirname "$0")/common.bash"

mkdir lib inc
object f.o 'int f(void) { return 0; }'
ar rc lib/libx.a f.o
write outer "@$PWD/inner"
write inner "-L$PWD/lib"
LDFLAGS="-Xlinker @$PWD/outer" expect yes library:x@f
rm lib/libx.a
LDFLAGS="-Xlinker @$PWD/outer" expect no library:x@f

write inner "-iprefix $PWD/ -iwithprefix other"
CFLAGS=-Wp,@$PWD/outer expect no header:late.h
write inner "-iprefix $PWD/ -iwithprefix inc"
touch inc/late.h
CFLAGS=-Wp,@$PWD/outer expect yes header:late.h
