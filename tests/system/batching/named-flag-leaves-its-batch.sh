#!/bin/bash -e
# A flag that a message points to is asked alone, and the others stay together.
. "$(dirname "$0")/../prelude.bash"

others=(flag:-W{shadow,undef,vla,switch-enum,cast-qual,pointer-arith,redundant-decls,logical-op,init-self,date-time,trampolines})
count_compiles() {
  exits '0|1' buildprobe check --json --cc gcc --no-cache --explain-misses "$@"
  grep -c -e ' -c probe.c' "$stderr"
}

plain=$(count_compiles "${others[@]}")
# One lacks its argument, and GCC quotes the other, which is for C++, as -Wcatch-value=1.
for flag in -Wlarger-than- -Wcatch-value; do
  count=$(count_compiles "${others[@]}" "flag:$flag")
  holds "[.probes | to_entries[] | select(.value.builds != \"yes\").key] == [\"flag:$flag\"]"
  ((count <= plain + 3)) || fail "$count compiles with $flag, and $plain without"
done
