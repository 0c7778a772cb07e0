#!/bin/bash -e
# What a static library needs is found by experiment, and none of it is spare.
. "$(dirname "$0")/common.bash"
needs pkg-config

archive() {
  "${@:3}" -fPIC -c "$2" -o "$1.o"
  ar rc "lib$1.a" "$1.o"
}
write root.c '#include <math.h>' 'double root(double x) { return cbrt(x); }'
write text.cpp '#include <cmath>' 'extern "C" double* text(double x) { return new double(std::cbrt(x)); }'
write team.c '#include <omp.h>' 'int team(void) { return omp_get_max_threads(); }'
write quill.c 'int ink(void);' 'int quill(void) { return ink(); }'
write ink.c 'int ink(void) { return 0; }'
archive root root.c gcc
archive text text.cpp g++
archive team team.c gcc
archive quill quill.c gcc
archive ink ink.c gcc
export LDFLAGS=-L$PWD

exits 1 buildprobe check --json library:root@root library:text@text library:team@team library:quill@quill library:root@absent
holds '[.probes["library:root@root", "library:text@text"].libraries] == [["root", "m"], ["text", "stdc++", "m"]]'
holds '.probes["library:team@team"].link_flags == ["-fopenmp"]'
holds '.probes["library:quill@quill"] | .builds == "no" and (.reason | contains("needs ink"))'
holds '.probes["library:root@absent"].builds == "no"'
holds '[.findings[] | [.code, .fix_tested]] | sort | map(.[1]) == [false, true, true, true] and all(.[0] == "library-needs-more")'

# A configure would get a no here, and so must we.
LIBS=-lroot exits 1 buildprobe check --json function:root
holds '.findings[0] | .fix == "Link -lm after it" and .fix_tested'

write quill.pc 'Name: quill' 'Description: quill' 'Version: 1' "Libs: -L$PWD -lquill" 'Libs.private: -link'
PKG_CONFIG_PATH=$PWD exits 0 buildprobe check --json library:quill@quill package:quill
holds 'all(.probes[]; .libraries == ["quill", "ink"])'
