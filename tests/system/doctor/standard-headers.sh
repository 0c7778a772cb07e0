#!/bin/bash -e
# A flag or a variable that breaks the standard headers is named, although <stdio.h> compiles.
. "$(dirname "$0")/common.bash"

exits 1 doctor --cc gcc --cxxflags '-O2 -isystem /usr/include'
found broken-headers '.culprits == ["-isystem", "/usr/include"] and .fix_tested' stdlib.h
holds 'any(.not_examined[]; .subject == "a small project")'
run_agrees --cc gcc --cxxflags '-O2 -isystem /usr/include'

write quill/time.h 'int quill_time(void);'
exits 1 doctor --cc gcc --cflags '-Iquill -g'
found broken-headers '.culprits == ["-Iquill"] and (.fix | contains("-idirafter quill"))' mktime

mkdir ink
export CPATH=$PWD/ink:$PWD/quill LIBRARY_PATH=$PWD/ink
exits 1 doctor --cc gcc
found broken-headers ".culprits == [\"CPATH=$CPATH\"] and .fix == \"Take $PWD/quill out of CPATH\" and .fix_tested" mktime
run_agrees --cc gcc
