#!/bin/bash -e
# Batching asks many questions with few commands.
. "$(dirname "$0")/../prelude.bash"
quick

count_commands() {
  exits 1 buildprobe check --cc gcc --no-cache --explain-misses function:{fork,pipe,dup,open,close,read,write,absent} "$@"
  grep -c 'cache miss' "$stderr"
}

together=$(count_commands)
alone=$(count_commands --no-batch)
((together + 10 <= alone)) || fail "$together commands in batches, $alone without"
