#!/bin/bash -e
# Flags that hide faults do not turn a no into a yes.
. "$(dirname "$0")/common.bash"
quick
needs clang-14

CC=clang-14 CFLAGS='-w -Qunused-arguments' answers \
  flag:-Wmade-up no:unknown-flag flag:-L/usr no:ignored-flag flag:-Wcomma yes

write quiet '#!/bin/sh' 'exec clang-14 -Wno-unknown-warning-option "$@"'
CC=./quiet answers flag:-Wmade-up no:unknown-flag

CC=gcc LDFLAGS=-Wl,--unresolved-symbols=ignore-all answers function:made_up no:missing-symbol
