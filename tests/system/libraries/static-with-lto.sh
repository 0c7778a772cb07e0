#!/bin/bash -e
# An archive of slim LTO objects links with the GCC that made it, with no -flto. Another compiler is told why it does not.
. "$(dirname "$0")/common.bash"
needs gcc-11 gcc-12 clang-14

write quill.c 'int quill(void) { return 0; }'
write main.c 'int quill(void);' 'int main(void) { return quill(); }'
gcc-12 -flto -c quill.c
gcc-ar-12 rc libquill.a quill.o
export LDFLAGS=-L.

gcc-12 main.c -L. -lquill
CC=gcc-12 LIBS=-lquill exits 1 buildprobe check --json library:quill@quill function:quill function:absent function:puts
holds '[.probes["library:quill@quill", "function:quill", "function:absent", "function:puts"].builds] == ["yes", "yes", "no", "yes"]'

exits 1 gcc-11 main.c -L. -lquill
CC=gcc-11 exits 1 buildprobe check --json library:quill@quill
holds '.probes[] | .builds == "no" and (.reason | contains("LTO version"))'
CC=clang-14 exits 1 buildprobe check --json library:quill@quill
holds '.probes[] | .builds == "no" and (.reason | contains("lto object"))'
