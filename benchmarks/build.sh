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
  { time taskset -c "$core" ninja -C "$work/$1" -j 1 >/dev/null; } 2>&1 | awk 'END { printf "%.0f\n", $1 + $2 }' >"$work/$1.seconds"
}

# Side by side on one core, so that both meet the same noise: the cores of a virtual machine can differ by half.
core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
build earlier "$work/source" -DCMAKE_UNITY_BUILD=ON &
build plain "$root"
wait $!
earlier=$(<"$work/earlier.seconds") plain=$(<"$work/plain.seconds")
rm "$work/plain/$(awk '!/^#/ && $2 - $1 > most { most = $2 - $1; object = $4 } END { print object }' "$work/plain/.ninja_log")"
SECONDS=0
ninja -C "$work/plain" >/dev/null
longest=$SECONDS
echo "unity build of ${1:-38cb42e}: $earlier s of CPU"
echo "plain build of this tree: $plain s of CPU, $((100 * plain / earlier))% of that"
echo "the longest translation unit again, and the link: $longest s"
((plain <= earlier && longest < 60))
