#!/bin/bash -e
# Eight runs at once share a cache and an output folder.
. "$(dirname "$0")/common.bash"

runs=()
for n in {1..8}; do
  WORD=word$n buildprobe run -o out >/dev/null &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run"; done
mv out raced

# Every file must come from the same run.
winner=$(
  load raced/env.sh
  echo "$ECHOED"
)
WORD=$winner exits 0 buildprobe run --no-cache -o out
same_inputs raced out
same_names raced out
no_scratch_left
