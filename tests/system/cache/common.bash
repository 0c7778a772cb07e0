# shellcheck shell=bash
# The cache is never stale, and its hits are real.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

export CC=gcc

# usage: expect ANSWER ARGUMENT...
# Asks one question twice. The answer or value must hold, and the second time come wholly from the cache.
expect() {
  local wanted_status=0
  [[ $1 != no ]] || wanted_status=1
  for _ in 1 2; do
    exits $wanted_status buildprobe check --json --explain-misses "${@:2}"
    holds "(.probes[] | .value // .builds | tostring) == \"$1\""
  done
  lacks "$stderr" 'cache miss'
}

# usage: object FILE SOURCE
object() { gcc -fPIC -c -x c - -o "$1" <<<"$2"; }

# usage: expect_uncached ANSWER OBSTACLE ARGUMENT...
# The answer must hold, and --explain-misses must give this reason for not storing it.
expect_uncached() {
  exits '0|1' buildprobe check --json --explain-misses "${@:3}"
  holds "(.probes[] | .value // .builds | tostring) == \"$1\""
  contains "$stderr" "$2"
}
