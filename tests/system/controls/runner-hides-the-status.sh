#!/bin/bash -e
# A runner that reports success for every program verifies nothing.
. "$(dirname "$0")/common.bash"

write probes.toml 'format = 1' '[probe.fails]' 'stage = "run"' 'code = "int main(void) { return 1; }"'
write runner '#!/bin/sh' '"$@"' 'exit 0'
exits 0 buildprobe check --json --cc gcc --runner "$PWD/runner" --probes probes.toml fails
holds '.probes.fails.runs == "unknown"'
