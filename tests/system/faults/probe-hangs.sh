#!/bin/bash -e
# A probe that hangs is an error, and its processes are ended.
. "$(dirname "$0")/common.bash"

write_run_probe 'signal(SIGTERM, SIG_IGN); fork(); sleep(500);'
exits 3 "${check_run_probe[@]}"
holds '.probes.p | .builds == "yes" and .runs == "error" and .cause == "timeout"'
no_process_left
no_scratch_left
