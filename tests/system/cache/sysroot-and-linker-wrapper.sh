#!/bin/bash -e
# The cache sees folders under the sysroot, and those that a script gives the linker.
. "$(dirname "$0")/common.bash"

mkdir -p root/opt bin lib
object f.o 'int f(void) { return 0; }'
ln -s /usr /lib /lib64 root/
export CFLAGS="--sysroot=$PWD/root -isystem=/opt" LDFLAGS='-L$SYSROOT/opt'
expect no header:late.h
expect no library:x@f
touch root/opt/late.h
ar rc root/opt/libx.a f.o
expect yes header:late.h
expect yes library:x@f

unset CFLAGS LDFLAGS
write bin/ld '#!/bin/sh' "exec /usr/bin/ld -L$PWD/lib \"\$@\""
PATH=$PWD/bin:$PATH
expect no library:x@f
ar rc lib/libx.a f.o
expect yes library:x@f
