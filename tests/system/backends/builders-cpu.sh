#!/bin/bash -e
# The builder's CPU changes what is verified, and decides only under the native baseline.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

write buildprobe.toml <<'EOF'
format = 1
[backend.GUARDED]
needs = ["kernel.sgemm.avx2"]
dispatch = true
[backend.UNGUARDED]
needs = ["kernel.sgemm.avx2"]
EOF
run_on() { buildprobe run --cc gcc --runner "qemu-x86_64 -cpu $1" "${@:2}"; }

exits 0 run_on Haswell --json -o new
holds '.backends.GUARDED | .value and .verified and .flags == ["-mavx2", "-mfma"]'
holds '.backends.UNGUARDED.value == false and .findings == []'
exits 0 run_on Nehalem --json -o old
holds '.backends.GUARDED | .value and .verified == false'
holds '[.findings[] | .code, .severity] == ["cannot-run-here", "note"]'
diff old/config.h new/config.h

exits 0 run_on Nehalem
grep 'GUARDED  *on  *not verified' "$stdout"
exits 0 run_on Haswell
grep 'GUARDED  *on  *verified' "$stdout"
exits 1 run_on Nehalem --json --require-verified

exits 0 run_on Nehalem --json --baseline x86-64-v3
holds '[.backends[].value] == [true, true]'
exits 0 run_on Nehalem --json --baseline native
holds '[.backends[].value] == [false, false]'

exits 0 run_on Haswell --json --bench
holds '.ranking == null and all(.probes[]; .speed == null) and .findings[0].code == "not-measured"'
