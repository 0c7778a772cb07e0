#!/bin/bash -e
# The cache sees the target of __has_include appear.
. "$(dirname "$0")/common.bash"
needs clang-14

write inc/t.h <<'EOF'
#if __has_include(<extra.h>)
typedef char t[2];
#else
typedef char t[1];
#endif
EOF
export CPATH=$PWD/inc:$PWD/later

for CC in gcc clang-14; do
  expect 1 sizeof:t@t.h
  write later/extra.h ''
  expect 2 sizeof:t@t.h
  rm -r later
done
