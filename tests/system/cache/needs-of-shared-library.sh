#!/bin/bash -e
# The cache sees what a shared library needs come and go.
. "$(dirname "$0")/common.bash"

export LDFLAGS=-L.
mkdir deep
object g.o 'int g(void) { return 0; }'
object f.o 'int g(void); int f(void) { return g(); }'
gcc -shared g.o -o deep/libg.so
gcc -shared f.o -Ldeep -lg -Wl,-rpath,'$ORIGIN/deep' -o libf.so
expect yes library:f@f

rm deep/libg.so
expect no library:f@f
