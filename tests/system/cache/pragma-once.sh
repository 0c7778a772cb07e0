#!/bin/bash -e
# Under `#pragma once` it matters whether two equal headers are the same file.
. "$(dirname "$0")/common.bash"

write inc/first.h '#pragma once' 'struct pen { int width; };'
write inc/both.h '#include <first.h>' '#include <second.h>'
ln -s first.h inc/second.h
export CC=gcc CFLAGS=-I$PWD/inc
expect yes header:both.h

rm inc/second.h
cp inc/first.h inc/second.h
touch -d 2001-01-01 inc/second.h
expect no header:both.h
