#!/bin/bash -e
# The cache looks for a library under the names of the target, which the first plan of a run does not know.
. "$(dirname "$0")/common.bash"
needs x86_64-w64-mingw32-gcc

export CC=x86_64-w64-mingw32-gcc LDFLAGS=-L$PWD
expect no library:x@f
$CC -c -x c - -o f.o <<<'int f(void) { return 0; }'
x86_64-w64-mingw32-ar rc libx.dll.a f.o
expect yes library:x@f
