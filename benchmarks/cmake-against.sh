#!/usr/bin/env bash
# usage: benchmarks/cmake-against.sh EARLIER ROUNDS SOURCE_FOLDER...
# Times `buildprobe cmake` on each project, in turns: the buildprobe on PATH beside the executable EARLIER. Prints the
# medians with an empty cache and with a warm one. Exits 1 if it is slower with an empty one.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
earlier=$(realpath "${1:?usage: benchmarks/cmake-against.sh EARLIER ROUNDS SOURCE_FOLDER...}")
rounds=$2
mapfile -t sources < <(realpath "${@:3}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export BUILDPROBE_CACHE_DIR=$work/cache
# shellcheck source=benchmarks/timing.sh
. "$root/benchmarks/timing.sh"

# usage: cold_and_warm NAME EXECUTABLE SOURCE_FOLDER
cold_and_warm() {
  local cache
  rm -rf cache
  for cache in cold warm; do
    rm -rf build
    timed "$1-$cache" "$2" cmake -- -G Ninja -S "$3" -B build
  done
}

echo "$(cmake --version | head -n 1), $(nproc) cores, median of $rounds"
for source in "${sources[@]}"; do
  rm -f ./*.seconds
  for _ in $(seq "$rounds"); do
    cold_and_warm earlier "$earlier" "$source"
    cold_and_warm now buildprobe "$source"
  done
  ratio "${source##*/}, cold" earlier-cold now-cold 'x >= 1'
  ratio "  warm" earlier-warm now-warm 'x > 0'
done
exit $status
