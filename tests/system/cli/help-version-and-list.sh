#!/bin/bash -e
# Help, version and list tell what is there.
. "$(dirname "$0")/../prelude.bash"
quick

exits 0 buildprobe --help
sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p' "$stdout" >commands
contains commands $'check\n' $'try-run\n'
while read -r command; do
  exits 0 buildprobe "$command" --help
  contains "$stdout" $'\nExamples:'
done <commands

version=$(grep -oP '^project\(buildprobe VERSION \K[0-9.]+' "$SOURCE_DIR/CMakeLists.txt")
exits 0 buildprobe --version
matches "$stdout" "buildprobe $version*"

exits 0 buildprobe list --json
holds '.probes.openmp.stage == "run" and .profiles.default != null'
holds '.baselines["x86-64-v3"].features | index("x86.sse4_2") != null'
