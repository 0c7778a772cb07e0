#!/bin/bash -e
# A driver whose syntax check always fails, or always passes, is asked with a real compile.
. "$(dirname "$0")/common.bash"
quick

write inc/broken.h 'int broken = ;'
for fault in 'echo "error: not implemented" >&2; exit 1' 'exit 0'; do
  write cc '#!/bin/sh' "case \" \$* \" in *' -fsyntax-only '*) $fault;; esac" 'exec gcc "$@"'
  CC=$PWD/cc answers header:string.h yes header:limits.h yes
  CC=$PWD/cc CFLAGS=-Iinc answers header:broken.h no:compiler-rejects header:string.h yes
done
