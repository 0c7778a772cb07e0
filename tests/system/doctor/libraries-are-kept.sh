#!/bin/bash -e
# A library of the user that takes part in a fault is never the thing to remove.
. "$(dirname "$0")/common.bash"
needs clang-14

write quill.c 'int quill(void) { return 0; }'
gcc -shared -fPIC quill.c -o libquill.so
places="-L$PWD -Wl,-rpath,$PWD"

exits 1 doctor --cc ./lone-cc --ldflags "-Wl,--as-needed $places -lquill -lm"
found library-in-ldflags '.culprits == ["-lquill"] and .fix_tested and (.fix | startswith("Move"))' 'undefined reference'
run_agrees --cc ./lone-cc --ldflags "-Wl,--as-needed $places -lquill -lm"
exits 0 buildprobe check --json --cc ./lone-cc --ldflags "-Wl,--no-as-needed $places -lquill" function:quill
holds '.findings == []'
exits 1 buildprobe check --json --cc ./lone-cc --cflags -lquill --ldflags "-Wl,--as-needed $places" function:quill
holds '.findings[0].fix | startswith("Move -lquill from CFLAGS to LIBS")'

LIBS=-lquill LIBRARY_PATH=$PWD exits 1 doctor --cc clang-14
found loader-fails ".fix == \"Add -Wl,-rpath,$PWD to the link flags\" and .fix_tested" libquill.so

exits 1 doctor --cc clang-14 --cflags '-Werror -lm'
found broken-toolchain '.fix == "Move -lm from CFLAGS to LIBS" and .fix_tested' "'linker' input unused"

LIBS=-labsent exits 1 doctor --cc ./lone-cc
found broken-toolchain '.culprits == ["-labsent"] and (.fix | contains("install"))' 'cannot find -labsent'

write root.c '#include <math.h>' 'double root(double x) { return cbrt(x); }'
gcc -shared -fPIC root.c -o libroot.so
LIBS=-lroot exits 3 buildprobe check --json --cc ./lone-cc --ldflags "$places -Wl,--no-as-needed" header:stdio.h
holds '.findings[0] | .fix == "Add -lm to LIBS" and .fix_tested'
