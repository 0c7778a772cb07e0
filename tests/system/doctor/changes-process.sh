#!/bin/bash -e
# Flags and libraries that change the arithmetic or the stack of a whole process.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc

exits 1 doctor --cc ./lone-cc --cflags '-g -Ofast -pipe'
found changes-process '.culprits == ["-Ofast"] and .fix_tested' 'subnormal numbers are zero'
run_agrees --cc ./lone-cc --cflags '-g -Ofast -pipe'

exits 1 doctor --cc ./lone-cc --ldflags '-mpc32 -Wl,-z,execstack'
holds '[.findings[] | .code, .culprits, .fix_tested] ==
       ["changes-process", ["-mpc32"], true, "changes-process", ["-Wl,-z,execstack"], true]'
contains reproduced 'long double is too short' 'asks for an executable stack'

# Nothing can be run for this target, so the library is read.
exits 1 doctor --cc aarch64-linux-gnu-gcc --cflags '-O2 -ffast-math'
found changes-process '.culprits == ["-ffast-math"] and .fix_tested' flush-to-zero

write quill.c 'int quill(void) { return 0; }'
gcc -Ofast -shared -fPIC quill.c -o libquill.so
LIBS=-lquill exits 1 doctor --cc ./lone-cc --cflags '-O2 -fno-math-errno' --ldflags "-L. -Wl,-rpath,$PWD"
found changes-process '.culprits == ["-lquill"] and (.fix | startswith("Use a build of -lquill"))' 'subnormal numbers'
