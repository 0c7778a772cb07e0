#!/bin/bash -e
# Answers do not move with the user's flags.
. "$(dirname "$0")/common.bash"
needs clang-14 ld.lld

under_each_set_of_flags() {
  for flags in '-O3 -flto' '-Wall -Wextra -Werror -pedantic-errors -std=c89' -static -fsanitize=address; do
    echo "with $CC $flags"
    empty_the_cache
    CFLAGS=$flags answers function:memcpy yes function:made_up no:missing-symbol \
      function:xdr_made_up no:missing-symbol function:crypt no:missing-symbol symbol:getpid@unistd.h yes \
      'sizeof:long long' yes:8 flag:-Wshadow yes x86.sse4_2 yes threads yes atomics yes
  done
}

CC=gcc under_each_set_of_flags
CC=clang-14 LDFLAGS=-fuse-ld=lld under_each_set_of_flags
