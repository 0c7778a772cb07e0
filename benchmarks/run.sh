#!/usr/bin/env bash
# usage: benchmarks/run.sh EARLIER [ROUNDS]
# Times `run` with an empty cache and without nvcc, on x86-64: the buildprobe on PATH beside EARLIER, an executable of
# commit 38cb42e, and on ten SIMD backends beside CMake. Prints medians and their ratios, and the time that the compiler
# alone needs. Exits 1 if a target is missed or a backend's answer differs from CMake's.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
earlier=$(realpath "${1:?usage: benchmarks/run.sh EARLIER [ROUNDS]}")
rounds=${2:-5}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CC=${CC:-gcc} CXX=${CXX:-g++} CUDACXX=$work/no-nvcc BUILDPROBE_CACHE_DIR=$work/cache
# shellcheck source=benchmarks/timing.sh
. "$root/benchmarks/timing.sh"

write_backend_projects() {
  local set flags
  cp "$root/benchmarks/backends.c" .
  echo 'format = 1' >backends.toml
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' 'include(CheckSourceRuns)' \
    'file(READ backends.c source)' >CMakeLists.txt
  for set in sse2 ssse3 sse4_1 sse4_2 avx fma avx2 avx512f avx512bw avx512_vnni; do
    flags=$(buildprobe check --json "x86.$set" | jq -r '.probes[].flags | join(" ")')
    cat >>backends.toml <<EOF
[probe.$set]
stage = "run"
needs = ["x86.$set"]
definitions = ["USE_$set"]
sources = ["backends.c"]
[backend.WITH_$set]
needs = ["$set"]
dispatch = true
EOF
    cat >>CMakeLists.txt <<EOF
set(CMAKE_REQUIRED_FLAGS "$flags -DUSE_$set")
check_source_runs(C "\${source}" WITH_$set)
if(WITH_$set)
  file(APPEND \${CMAKE_BINARY_DIR}/verified "WITH_$set\\n")
endif()
EOF
  done
}

# usage: compiler_alone PROFILE
# The CPU time of a run's compiles and links, shared out evenly among the cores.
compiler_alone() {
  local language
  for language in CC CXX; do
    cat >"timed-$language" <<EOF
#!/bin/bash
TIMEFORMAT='%3U %3S'
{ time ${!language} "\$@" 2>&3; } 3>&2 2>>${work@Q}/compiler.seconds
EOF
    chmod +x "timed-$language"
  done
  rm -f compiler.seconds
  CC=$work/timed-CC CXX=$work/timed-CXX buildprobe run --no-cache --profile "$1" >/dev/null
  awk -v cores="$(nproc)" '{ sum += $1 + $2 } END { printf "  the compiler alone: %.2f s on each core\n", sum / cores }' compiler.seconds
}

write_backend_projects
for _ in $(seq "$rounds"); do
  for profile in default ggml pytorch; do
    rm -rf cache
    timed "earlier-$profile" "$earlier" run --profile $profile --cache-dir cache/earlier
    timed $profile buildprobe run --profile $profile
  done
  rm -rf cache cmake-build
  timed cmake cmake -G Ninja -S . -B cmake-build
  timed backends buildprobe run --json --profile backends.toml
done

echo "$(cmake --version | head -n 1), $($CC --version | head -n 1), $(nproc) cores, median of $rounds"
for profile in default ggml pytorch; do
  ratio "$profile, against the first release" "earlier-$profile" $profile 'x >= 2'
  compiler_alone $profile
done
ratio "ten SIMD backends, against CMake" cmake backends 'x >= 1'
compiler_alone backends.toml
jq -r '.backends | to_entries[] | select(.value.verified) | .key' backends.out | sort | diff - <(sort cmake-build/verified) || status=1
exit $status
