#!/bin/bash -e
# Few file descriptors give the right answer or an error that names them.
. "$(dirname "$0")/common.bash"

run_with_limit() {
  ulimit -n "$1"
  buildprobe run -j 16 -o out
}
exits 0 buildprobe run -o out
mv out want

for limit in 8 12 14 16 18 20 24 40; do
  exits '0|3' run_with_limit $limit
  if ((status == 0)); then
    same_inputs want out
    rm -r out
  else
    test $limit -lt 24
    grep -i 'too many open files' "$stdout" "$stderr"
  fi
  empty_the_cache
  no_scratch_left
done
