# shellcheck shell=bash
# Files as people save them, and input past the limits.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# usage: profile_is_refused PLACE CAUSE
profile_is_refused() {
  exits 2 buildprobe run --cc gcc --cxx g++ --profile p.toml
  contains "$stderr" "$1" "$2"
  absent buildprobe-out
}
