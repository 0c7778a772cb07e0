#!/bin/bash -e
# A misspelt architecture is refused, and a variable without a value is shown.
. "$(dirname "$0")/../prelude.bash"
quick

write p.toml 'format = 1' '[probe.p]' 'arch = ["amd64"]' 'code = "int x;"'
exits 2 buildprobe list --probes p.toml
contains "$stderr" "p.toml:3: unknown arch 'amd64'"

write buildprobe.toml 'format = 1' '[variable.WIDE]' 'value_of = "sizeof:int64_t"'
exits 0 buildprobe run --cc gcc
contains "$stdout" 'variables without a value: WIDE'
