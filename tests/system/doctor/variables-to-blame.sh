#!/bin/bash -e
# Variables of the environment are culprits, for the compiler, the linker and the loader.
. "$(dirname "$0")/common.bash"

export CPATH=$PWD/innocent

write bad/stdio.h '#error not this one'
C_INCLUDE_PATH=$PWD/bad exits 1 doctor --cc ./lone-cc --cflags -O2
found broken-toolchain ".culprits == [\"C_INCLUDE_PATH=$PWD/bad\"] and .fix_tested" 'not this one'
C_INCLUDE_PATH=$PWD/bad run_agrees --cc ./lone-cc --cflags -O2

GCC_EXEC_PREFIX=/absent/ exits 1 doctor --cc ./lone-cc
found broken-toolchain '.fix == "Unset GCC_EXEC_PREFIX" and .fix_tested' cc1

write bad/ld '#!/bin/sh' 'echo "ld: cannot work" >&2' 'exit 1'
COMPILER_PATH=$PWD/bad exits 1 doctor --cc ./lone-cc
found broken-toolchain '.fix == "Unset COMPILER_PATH"' 'cannot work'

mkdir good old
write quill.c 'int quill(void) { return 0; }'
gcc -shared -fPIC quill.c -o good/libquill.so
write old/libquill.so 'too short'
LIBS=-lquill LD_LIBRARY_PATH=$PWD/old exits 1 doctor --cc ./lone-cc --ldflags "-Lgood -Wl,-rpath,$PWD/good"
found loader-fails ".culprits == [\"LD_LIBRARY_PATH=$PWD/old\"] and .fix_tested" libquill.so
