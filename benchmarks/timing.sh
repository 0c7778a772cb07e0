# shellcheck shell=bash
# Sourced by the benchmarks that time commands in turns, in the current folder. A missed target sets $status to 1.

status=0

# usage: timed NAME COMMAND...
timed() {
  local start=$EPOCHREALTIME code=0
  "${@:2}" >"$1.out" 2>&1 || code=$?
  echo "$start $EPOCHREALTIME" | awk '{ print $2 - $1 }' >>"$1.seconds"
  # A "no" is status 1 from buildprobe.
  if [ $code != 0 ] && { [ $code != 1 ] || [[ "$*" != *"buildprobe check"* ]]; }; then cat "$1.out" >&2 && exit 2; fi
}

median() { sort -g "$1.seconds" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }

# usage: ratio TITLE SLOW FAST CONDITION
# shellcheck disable=SC2034 # The benchmark exits with $status.
ratio() {
  awk -v title="$1" -v slow="$(median "$2")" -v fast="$(median "$3")" -v target="$4" "BEGIN { x = slow / fast; met = $4
    printf \"%-42s %8.3f s / %6.3f s = %6.2fx  %-9s %s\\n\", title, slow, fast, x, target, met ? \"\" : \"MISSED\"; exit !met }" || status=1
}
