#!/bin/bash -e
# What a bundle of the first release printed is still read.
. "$(dirname "$0")/../prelude.bash"

write p.toml <<'EOF'
format = 1
[probe.mine]
stage = "run"
code = '''#include <stdio.h>
int main(void) { return puts("hi") < 0; }'''
EOF
options=(--cc gcc --probes p.toml mine)
exits 0 buildprobe bundle -o bundle "${options[@]}"
sh bundle/run.sh >today.txt

# The sample's keys are digests of what its compiler made, so each is replaced by that of today's program.
sample=$SOURCE_DIR/tests/data/format-1/results.txt
keys_by_output() { awk '/^program/ { key = $2 } /^out/ { getline; print $1, key }' "$1" | sort | cut -d ' ' -f 2; }
paste <(keys_by_output "$sample") <(keys_by_output today.txt) | awk '{ print "s/" $1 "/" $2 "/" }' >keys.sed
sed -f keys.sed "$sample" >results.txt
exits 0 buildprobe check --json --results results.txt "${options[@]}"
holds '.probes.mine | .runs == "yes" and .value == "hi"'
