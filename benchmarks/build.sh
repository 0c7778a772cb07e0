#!/usr/bin/env bash
# usage: benchmarks/build.sh [COMMIT]
# Measures the CPU time of a plain build of this tree beside the unity build of COMMIT, by default the first release,
# and the longest that one edited source takes to compile again. Exits 1 if this tree takes longer, or an edit a minute.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
git -C "$root" archive "${1:-38cb42e}" | tar -x -C "$work/source"

# usage: build NAME SOURCE CMAKE_ARGUMENT...
build() {
  local TIMEFORMAT='%U %S'
  cmake -G Ninja -B "$work/$1" -S "$2" -DBUILD_TESTING=OFF "${@:3}" >/dev/null
  { time ninja -C "$work/$1" -j 1 >/dev/null; } 2>&1 | awk 'END { printf "%.0f\n", $1 + $2 }' >"$work/$1.seconds"
}

# Side by side, on a core each, so that both meet the same noise.
build earlier "$work/source" -DCMAKE_UNITY_BUILD=ON &
build plain "$root"
wait $!
earlier=$(<"$work/earlier.seconds") plain=$(<"$work/plain.seconds")
longest=$(awk '!/^#/ && $2 - $1 > most { most = $2 - $1 } END { printf "%.0f\n", most / 1000 }' "$work/plain/.ninja_log")
echo "unity build of ${1:-38cb42e}: $earlier s of CPU"
echo "plain build of this tree: $plain s of CPU, $((100 * plain / earlier))% of that"
echo "longest translation unit: $longest s"
((plain <= earlier && longest < 60))
