#!/bin/bash -e
# A folder's name changes no answer, even if it reads like a compiler's message.
. "$(dirname "$0")/common.bash"
quick

for folder in 0c1060ab 'out of memory' 'internal compiler error' 'Killed signal' 'unknown option'; do
  write "$folder/nib.h" '#include <inkwell.h>'
  write "$folder/noisy.h" '#warning old'
  CC=gcc CFLAGS="-I'$PWD/$folder'" answers header:nib.h no:missing-header header:noisy.h yes flag:-Wshadow yes
done
