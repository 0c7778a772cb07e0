#!/bin/bash -e
# Flags and libraries that change the arithmetic of a whole process.
. "$(dirname "$0")/common.bash"

exits 1 doctor --cc gcc --cflags '-g -Ofast -pipe'
found changes-process '.culprits == ["-Ofast"] and .fix_tested' 'subnormal numbers are zero'
run_agrees --cc gcc --cflags '-g -Ofast -pipe'

exits 1 doctor --cc gcc --ldflags -mpc32
found changes-process '.culprits == ["-mpc32"] and .fix_tested' 'long double is too short'

write quill.c 'int quill(void) { return 0; }'
gcc -Ofast -shared -fPIC quill.c -o libquill.so
LIBS=-lquill exits 1 doctor --cc gcc --cflags '-O2 -fno-math-errno' --ldflags "-L. -Wl,-rpath,$PWD"
found changes-process '.culprits == ["-lquill"] and (.fix | startswith("Use a build of -lquill"))' 'subnormal numbers'
