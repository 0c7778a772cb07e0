#!/bin/bash -e
# The cache sees symbolic links lead elsewhere, although no file changes.
. "$(dirname "$0")/common.bash"

write full/t.h ''
mkdir empty
ln -s full quoted
ln -s empty angled
export CFLAGS="-iquote $PWD/quoted -I$PWD/angled"
expect no header:t.h
ln -sfn empty quoted
ln -sfn full angled
expect yes header:t.h

# The compiler leaves a folder out of its list while it is the same as another.
ln -s /usr/include alias
export CFLAGS="-iprefix $PWD/ -iwithprefixbefore alias"
expect no header:t.h
ln -sfn full alias
expect yes header:t.h

mkdir -p {one,two}/sub
write one/size.h 'typedef char t[1];'
write two/size.h 'typedef char t[2];'
write inc/t.h '#include "now/../size.h"'
ln -s ../one/sub inc/now
CFLAGS=-Iinc expect 1 sizeof:t@t.h
ln -sfn ../two/sub inc/now
CFLAGS=-Iinc expect 2 sizeof:t@t.h
