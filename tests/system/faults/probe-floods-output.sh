#!/bin/bash -e
# A probe that floods its output fills neither memory nor the report.
. "$(dirname "$0")/common.bash"

write_run_probe 'for (;;) puts("the same line again and again");'
exits 3 "${check_run_probe[@]}"
holds '.probes.p.cause == "timeout"'
test "$(cat "$stdout" "$stderr" | wc -c)" -lt 100000
