#!/bin/bash -e
# Questions start while the sanity check links. If that link hangs or fails, they are not each left to try their own.
. "$(dirname "$0")/common.bash"

write cc '#!/bin/sh' "case \"\$*\" in *-###* | *--version*) ;; *' -o probe'  | *' -o probe '*) . $PWD/fault;; esac" 'exec gcc "$@"'
functions=(function:{fork,pipe,dup,read,write,open,close,kill,wait,link,unlink,rename}{,_a,_b})
for fault in 'sleep 500' 'echo "ld: cannot find -lc" >&2; exit 1'; do
  write fault "echo \"\$*\" >>$PWD/links" "$fault"
  write links
  exits 3 buildprobe check --json -j 2 --timeout 2 --cc "$PWD/cc" header:stdio.h "${functions[@]}"
  holds 'all(.probes[]; .builds == "error") and .findings[0].severity == "error"'
  test "$(sed -n /-fno-builtin/p links | wc -l)" -lt 10
done
