#!/usr/bin/env bash
# usage: benchmarks/checks.sh [QUESTIONS [ROUNDS]]
# Times the buildprobe on PATH beside CMake, Meson and Autoconf, in turns, and prints medians and their ratios.
# QUESTIONS holds one question a line. Exits 1 if a target is missed or an answer differs from CMake's.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mapfile -t questions <"${1:-$root/benchmarks/questions.txt}"
rounds=${2:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CC=${CC:-gcc} BUILDPROBE_CACHE_DIR=$work/cache
# shellcheck source=benchmarks/timing.sh
. "$root/benchmarks/timing.sh"

write_peer_projects() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' \
    'include(Check'{IncludeFile,FunctionExists,SymbolExists,TypeSize,CCompilerFlag}')' >CMakeLists.txt
  printf '%s\n' "project('p', 'c')" "cc = meson.get_compiler('c')" >meson.build
  printf '%s\n' 'AC_INIT([p], [1])' AC_PROG_CC >configure.ac
  local index=0 question rest name header prefix cmake meson autoconf
  for question in "${questions[@]}"; do
    rest=${question#*:} name=${rest%@*} header='' prefix=''
    if [[ $rest == *@* ]]; then header=${rest#*@} prefix="#include <$header>"; fi
    index=$((index + 1))
    case $question in
      header:*) cmake="check_include_file($name Q$index)" meson="check_header('$name')" autoconf="AC_CHECK_HEADER([$name])" ;;
      function:*) cmake="check_function_exists($name Q$index)" meson="has_function('$name')" autoconf="AC_CHECK_FUNC([$name])" ;;
      symbol:*)
        cmake="check_symbol_exists($name $header Q$index)" meson="has_header_symbol('$header', '$name')"
        autoconf="AC_CHECK_DECL([$name], [], [], [$prefix])" ;;
      sizeof:*)
        cmake="set(CMAKE_EXTRA_INCLUDE_FILES $header)"$'\n'"check_type_size(\"$name\" Q$index)"
        meson="sizeof('$name', prefix: '$prefix')" autoconf="AC_COMPUTE_INT([size], [sizeof($name)], [$prefix ], [:])" ;;
      flag:*)
        cmake="check_c_compiler_flag($name Q$index)" meson="has_argument('$name')"
        autoconf="CFLAGS='-Werror $name'; AC_COMPILE_IFELSE([AC_LANG_PROGRAM]); CFLAGS=" ;;
      *) echo "the peers cannot be asked $question" >&2 && exit 2 ;;
    esac
    printf '%s\n' "$cmake" "file(APPEND \${CMAKE_BINARY_DIR}/answers \"$question=\${Q$index}\\n\")" >>CMakeLists.txt
    echo "cc.$meson" >>meson.build
    echo "$autoconf" >>configure.ac
  done
  echo AC_OUTPUT >>configure.ac
  autoconf
}

# The x86 probes' own sources and first flags, as checks of a CMake project.
write_instruction_set_project() {
  mkdir isa
  awk -v quotes="'''" '
    BEGIN { print "cmake_minimum_required(VERSION 3.20)\nproject(p C)\ninclude(CheckCSourceRuns)" }
    /^\[probe/ { flags = "" }
    !flags && match($0, /\["-m[^]]*\]/) { flags = substr($0, RSTART + 1, RLENGTH - 2); gsub(/[",]/, "", flags) }
    $0 == quotes { printf "int main(void) { return probe(); }\n]=] R%d)\n", ++count; inside = 0 }
    inside { print }
    $0 == "code = " quotes { printf "set(CMAKE_REQUIRED_FLAGS \"%s\")\ncheck_c_source_runs([=[\n", flags; inside = 1 }
  ' "$root"/probes/x86*.toml >isa/CMakeLists.txt
}

# Ten times as many distinct questions, in the same proportions, from what this system has.
write_many_questions() {
  local kind count
  find /usr/include -maxdepth 2 -name '*.h' -printf 'header:%P\n' | grep -E ':([^/]*|(linux|net[a-z]*)/.*)$' | sort >header.all
  nm -D --defined-only "$($CC -print-file-name=libc.so.6)" | sed -n 's/.* [TW] \([a-z][a-z0-9_]*\)@@.*/function:\1/p' >function.all
  for header in errno.h fcntl.h signal.h unistd.h sys/socket.h sys/mman.h netinet/in.h termios.h; do
    echo "#include <$header>" | $CC -dM -E - | sed -n "s|^#define \([A-Z][A-Z0-9_]*\) .*|symbol:\1@$header|p" | sort | sed -n 1,80p
  done >symbol.all
  seq -f 'sizeof:char[%g]' 1000 >sizeof.all
  gcc -Q --help=warnings | sed -n 's/^  \(-W[a-z0-9-]*\) .*/flag:\1/p' >flag.all
  for kind in header function symbol sizeof flag; do
    count=$(printf '%s\n' "${questions[@]}" | grep -c "^$kind:" || :)
    head -n $((count * 10)) $kind.all
  done >many
}

write_peer_projects
write_instruction_set_project
write_many_questions
mapfile -t many <many
for _ in $(seq "$rounds"); do
  rm -rf cache cmake-build meson-build isa-build
  timed cmake cmake -G Ninja -S . -B cmake-build
  timed meson meson setup meson-build
  timed autoconf ./configure
  timed isa-cmake cmake -G Ninja -S isa -B isa-build
  timed cold buildprobe check --json "${questions[@]}"
  timed warm buildprobe check --json "${questions[@]}"
  timed isa buildprobe check --cache-dir cache/isa 'x86.*'
  timed many /usr/bin/time -o memory -f %M buildprobe check --cache-dir cache/many "${many[@]}"
  timed run-cold buildprobe run --cache-dir cache/run
  timed run-warm buildprobe run --cache-dir cache/run
done

echo "$(cmake --version | head -n 1), meson $(meson --version), $($CC --version | head -n 1), $(nproc) cores, median of $rounds"
ratio "${#questions[@]} questions, cold, against CMake" cmake cold 'x >= 22'
ratio "  against Meson" meson cold 'x >= 7'
ratio "  against Autoconf" autoconf cold 'x >= 1'
ratio "the same, warm, against CMake" cmake warm 'x >= 300'
ratio "x86 instruction sets, cold, against CMake" isa-cmake isa 'x >= 3'
ratio "default profile, cold against warm" run-cold run-warm 'x >= 20'
ratio "${#many[@]} questions against ${#questions[@]}" many cold 'x <= 10'
peak=$(($(tail -n 1 memory) / 1024))
echo "  peak memory of any one process, compilers included: $peak MB (target: under 100)"
[ $peak -lt 100 ] || status=1
jq -r '.probes | to_entries[] | .key + "=" + (if .value.builds == "yes" then (.value.value // 1 | tostring) else "" end)' cold.out |
  sort | diff - <(sort cmake-build/answers) || status=1
exit $status
