#!/bin/bash -e
# Among so many headers that a dozen share a run of the driver, each failure stays with its own.
. "$(dirname "$0")/../prelude.bash"

for number in {100..299}; do write "inc/h$number.h" 'int fine;'; done
for number in 101 123 124 299; do write "inc/h$number.h" 'not C'; done
CFLAGS=-Iinc exits 1 buildprobe check --json --explain-misses --cc gcc header:h{100..299}.h
contains "$stderr" ' 11probe.c'
holds '[.probes | to_entries[] | select(.value.builds != "yes").key] == ([101, 123, 124, 299] | map("header:h\(.).h"))'
