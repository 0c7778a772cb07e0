#!/bin/bash -e
# A probe gets an empty standard input, not the user's.
. "$(dirname "$0")/common.bash"
quick

write_run_probe 'puts(getchar() == EOF ? "empty" : "stolen");'
echo typed | {
  exits 0 "${check_run_probe[@]}"
  same "$(cat)" typed
}
holds '.probes.p.value == "empty"'
