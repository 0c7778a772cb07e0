#!/bin/bash -e
# Faults that only a shared library, or a library of several languages, shows.
. "$(dirname "$0")/common.bash"
needs clang++-14

write hide.map '{ local: *; };'
exits 1 doctor --cc gcc --ldflags '-Wl,-O1 -Wl,--version-script=hide.map'
holds 'any(.findings[]; .code == "broken-project" and .culprits == ["-Wl,--version-script=hide.map"] and .fix_tested)'
contains reproduced "undefined reference to \`probe_library'"

exits 1 doctor --cc gcc --cxx clang++-14 --cflags '-O2 -flto'
found mixed-languages '.culprits == ["-flto"] and .fix_tested' probe_c
run_agrees --cc gcc --cxx clang++-14 --cflags '-O2 -flto'
