# shellcheck shell=bash
# The machine misbehaves around a run. Each fault is caused for real.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

export CC=gcc CXX=g++

# A profile that is quick to probe, and of which each of these outputs changes with $WORD.
build_inputs=(profile.toml cache.cmake config.h env.sh)
write buildprobe.toml <<'EOF'
format = 1
[probe.word]
language = "c"
stage = "run"
code = '''
#include <stdio.h>
#include <stdlib.h>
int main(void) { fputs(getenv("WORD") ? getenv("WORD") : "none", stdout); return 0; }
'''
[variable.ECHOED]
value_of = "word"
[option.USE_IO]
when = "header:stdio.h and function:puts and not header:absent.h"
EOF

# usage: write_run_probe STATEMENTS [TIMEOUT]
# "${check_run_probe[@]}" then asks it, as the probe `p`.
write_run_probe() {
  write p.toml 'format = 1' '[probe.p]' "language = 'c'" "stage = 'run'" "timeout = ${2:-1}" "code = '''" \
    '#include <'{signal,stdio,stdlib,unistd}'.h>' "int main(void) { $1 return 0; }" "'''"
}
check_run_probe=(buildprobe check --json --cc gcc --probes p.toml p)

# usage: same_inputs FOLDER FOLDER
same_inputs() {
  local file
  for file in "${build_inputs[@]}"; do diff "$1/$file" "$2/$file"; done
}

# usage: same_names FOLDER FOLDER
same_names() { same "$(ls -A "$1")" "$(ls -A "$2")"; }

no_scratch_left() { same "$(ls -A "$TMPDIR")" ''; }

processes_in_scratch() { pgrep -af "$TMPDIR/" || (($? == 1)); }

no_process_left() {
  for _ in {1..100}; do
    left=$(processes_in_scratch)
    [[ $left ]] || return 0
    sleep 0.05
  done
  fail "still running: $left"
}

# usage: job_exits STATUS
# As `exits`, for the latest background job.
job_exits() {
  status=0
  wait $! || status=$?
  [[ $status == @($1) ]] || fail "the job exited with $status, not $1"
}

# Starts the test anew where it may mount file systems that nobody else sees, and ends as that run does.
with_own_mounts() {
  [[ ! -v HAS_OWN_MOUNTS ]] || return 0
  unshare -rm mount -t tmpfs none . || machine_lacks 'mount namespaces'
  HAS_OWN_MOUNTS=1 BUILDPROBE_TOOLS=$TOOLS_DIR BUILDPROBE_TEST_FOLDER=$PWD/inner \
    unshare -rm "$SOURCE_DIR/tests/system/faults/${0##*/}"
  exit
}
