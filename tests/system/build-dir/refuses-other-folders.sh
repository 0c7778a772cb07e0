#!/bin/bash -e
# What is no build folder is refused.
. "$(dirname "$0")/../prelude.bash"
quick

write odd/CMakeCache.txt hello
refuses() {
  exits 2 buildprobe doctor --build-dir "$1"
  contains "$stderr" "$2"
}

refuses . 'no CMakeCache.txt'
refuses absent 'no such folder'
refuses odd 'not a cache'
refuses odd/CMakeCache.txt 'a file'
