#!/bin/bash -e
# The cache sees a response file and the environment change.
. "$(dirname "$0")/common.bash"
quick

write a/t.h 'typedef char t[N];'
write b/t.h 'typedef char t[N + 10];'
export CFLAGS=@flags C_INCLUDE_PATH=$PWD/a

write flags -DN=1
expect 1 sizeof:t@t.h
write flags -DN=2
expect 2 sizeof:t@t.h
C_INCLUDE_PATH=$PWD/b
expect 12 sizeof:t@t.h
