#!/bin/bash -e
# A probe that crashes ran wrong, and leaves no core file.
. "$(dirname "$0")/common.bash"
quick

# In its own folder, a core file would be removed before it could be seen.
write_run_probe 'if (chdir(getenv("CRASH_IN")) == 0) raise(SIGSEGV);'
ulimit -c hard
CRASH_IN=$PWD exits 1 "${check_run_probe[@]}"
holds '.probes.p | .runs == "wrong" and .cause == "crash"'
absent core*
no_scratch_left
