#!/bin/bash -e
# The driver is not asked again about a flag that it does not know, until specs teach it the flag.
. "$(dirname "$0")/common.bash"
needs strace

write my.specs '*cc1:' '+ %{nothing:}'
export CFLAGS=-specs=$PWD/my.specs
expect no flag:-quill
exits 1 strace -f -e trace=execve -o started buildprobe check flag:-quill
contains started '"-###"'
lacks started '"-quill"'

write my.specs '*cc1:' '+ %{quill:-DQUILL}'
expect yes flag:-quill
