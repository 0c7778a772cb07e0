#!/bin/bash -e
# doctor finds a libstdc++ that is older at run time than at link time.
. "$(dirname "$0")/common.bash"

# The real library, with its newest version renamed.
real=$(g++ -print-file-name=libstdc++.so)
newest=$(grep -ao 'GLIBCXX_3\.4\.[0-9][0-9]' "$real" | sort -u | tail -1)
mkdir old
LC_ALL=C sed "s/$newest/GLIBCXX_3.3.00/g" "$real" >old/libstdc++.so.6

exits 1 doctor --cxx g++ --ldflags "-lm -Wl,-rpath,$PWD/old"
found old-cxx-runtime '(.culprits[0] | startswith("-Wl,-rpath")) and .fix_tested and (.evidence | contains("GLIBCXX_3.4"))' GLIBCXX_3.4
