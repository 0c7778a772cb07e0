#!/bin/bash -e
# A runner that starts nothing is not a CPU that lacks a feature.
. "$(dirname "$0")/../prelude.bash"
quick

for runner in false true; do
  exits 4 buildprobe check --json --cc gcc --runner $runner 'runs(x86.sse2)'
  holds '.probes[] | .builds == "yes" and .runs == "unknown" and .cause == "cannot-execute"'
done

exits 3 buildprobe check --cc gcc --runner absent-emulator x86.sse2
contains "$stderr" absent-emulator
