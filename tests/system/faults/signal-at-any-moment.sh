#!/bin/bash -e
# A signal at any moment leaves whole files and a right next run.
. "$(dirname "$0")/common.bash"

WORD=new exits 0 buildprobe run -o out
cp -r out new
start=$(date +%s%N)
WORD=old exits 0 buildprobe run --no-cache -o out
span_ms=$((($(date +%s%N) - start) / 1000000))
cp -r out old

# Without job control, a background job would ignore SIGINT.
set -m
RANDOM=1
interrupted=0
for signal in INT TERM KILL INT TERM KILL INT TERM KILL INT TERM KILL; do
  empty_the_cache
  cp old/* out
  WORD=new buildprobe run -o out >/dev/null &
  delay=$((RANDOM % span_ms))
  sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
  kill -$signal $! || :

  if [[ $signal == KILL ]]; then
    job_exits '0|137'
    no_process_left
    for file in "${build_inputs[@]}"; do cmp -s "out/$file" "old/$file" || cmp "out/$file" "new/$file"; done
    rm -rf "${TMPDIR:?}"/*
  else
    # 143 is a SIGTERM that came before main.
    job_exits '0|130|143'
    no_process_left
    no_scratch_left
    if ((status == 0)); then
      same_inputs out new
    else
      same_inputs out old
      interrupted=$((interrupted + 1))
    fi
  fi

  WORD=new exits 0 buildprobe run -o out
  same_inputs out new
  same_names out new
done
test $interrupted -gt 0
