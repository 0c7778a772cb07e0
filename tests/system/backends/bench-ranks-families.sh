#!/bin/bash -e
# run --bench ranks each family, and decides only under the native baseline.
. "$(dirname "$0")/../prelude.bash"

write buildprobe.toml <<'EOF'
format = 1
[backend.VECTOR]
needs = ["dot.vector"]
[option.AFTER]
needs = ["VECTOR"]
[option.REAL]
when = "mute and kernel.conv.scalar"
EOF

# usage: add_kernel ID NEEDS WHAT_IT_PRINTS_AS_ITS_SPEED
add_kernel() {
  cat >>buildprobe.toml <<EOF
[probe.'$1']
stage = 'run'
bench = true
needs = $2
code = '''
#include <stdio.h>
int main(int count, char** words) { if (count > 1) puts("$3"); return !words; }
'''
EOF
}
add_kernel dot.plain '[]' '20 GB/s'
add_kernel dot.vector '["x86.sse2"]' '9.5 GB/s'
add_kernel mute '[]' fast

exits 0 buildprobe run --json --cc gcc --bench --runner 'nice -n 1'
holds '.ranking == {"dot": ["dot.plain", "dot.vector"], "kernel.conv": ["kernel.conv.scalar"]}'
holds '.probes["dot.vector"] | .speed == 9.5 and .speed_unit == "GB/s"'
holds '.probes["kernel.conv.scalar"] | .speed > 0 and .speed_unit == "GFLOP/s"'
holds '.backends.VECTOR.value and .options.REAL.value and (.findings[0].message | startswith("mute has no speed"))'

exits 0 buildprobe run --json --cc gcc --baseline native
holds '.backends.VECTOR.value and .ranking == null'
exits 0 buildprobe run --json --cc gcc --baseline native --bench
holds '.options.AFTER.value == false'
holds '.backends.VECTOR | .value == false and (.because[0] | test("slower.*9.5 GB/s.*dot.plain 20 GB/s"))'
exits 0 buildprobe run --json --cc gcc --baseline native --bench --set VECTOR=on
holds '.backends.VECTOR.value'

exits 0 buildprobe run --cc gcc --bench
contains "$stdout" $'plain 20 GB/s, vector 9.5 GB/s\n'
