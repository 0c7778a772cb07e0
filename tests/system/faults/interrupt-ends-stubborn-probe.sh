#!/bin/bash -e
# An interrupt ends a probe that ignores it.
. "$(dirname "$0")/common.bash"
quick

write_run_probe 'signal(SIGTERM, SIG_IGN); signal(SIGINT, SIG_IGN); fork(); fopen(getenv("STARTED"), "w"); sleep(500);' 400
STARTED=$PWD/started "${check_run_probe[@]}" &
until [[ -e started ]]; do
  kill -0 $!
  sleep 0.02
done
test -n "$(processes_in_scratch)"

kill -TERM $!
job_exits 130
no_process_left
no_scratch_left
