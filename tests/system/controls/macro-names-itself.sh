#!/bin/bash -e
# After `#define f f`, code that calls f still needs the function.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

write inc/own.h <<'EOF'
int absent(int), wrapped(int), rand(void);
enum { constant };
struct holder { int field; };
#define absent absent
#define wrapped(x) wrapped((x) + 1)
#define renamed absent
#define rand rand
#define constant constant
#define field field
EOF
for cc in gcc clang-14; do
  for mode in -j2 --no-batch; do
    CFLAGS=-Iinc exits 1 buildprobe check --json --cc $cc $mode symbol:{absent,wrapped,renamed,rand,constant,field}@own.h symbol:stdout@stdio.h
    holds '[.probes | to_entries[] | select(.value.builds != "yes") | .value.reason] | sort == [
      "it is a macro for absent: nothing that is linked provides absent",
      "nothing that is linked provides absent", "nothing that is linked provides wrapped"]'
  done
done
