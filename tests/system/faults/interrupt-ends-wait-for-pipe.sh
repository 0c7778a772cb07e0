#!/bin/bash -e
# An interrupt ends a wait for input or for the reader of the output.
. "$(dirname "$0")/common.bash"
quick

mkfifo idle
exec 3<>idle
ends_when_told() {
  sleep 0.5
  kill -TERM $!
  job_exits 130
  no_scratch_left
}

buildprobe doctor --log - <idle &
ends_when_told

# dd fails once the pipe is full.
exits 1 dd if=/dev/zero of=idle oflag=nonblock bs=1 count=2000000
buildprobe list >idle &
ends_when_told
