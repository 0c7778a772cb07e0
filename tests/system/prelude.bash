# shellcheck shell=bash
# Sourced first by every system test. A test is a file AREA/WHAT-IT-SHOWS.sh, which passes if it reaches its end:
#
#   #!/bin/bash -e
#   # A header that is missing is a no.
#   . "$(dirname "$0")/../prelude.bash"
#   quick
#   needs clang-14
#
#   exits 1 buildprobe check --json --cc clang-14 header:absent.h
#   holds '.probes["header:absent.h"].cause == "missing-header"'
#
# Any command that fails ends the test, also inside a pipeline or a $(...). Bash makes exceptions of `a && b`, `! a` and
# functions called in conditions, so `scripts/test scripts` refuses those. An area's own helpers are in its common.bash.
#
# A test runs in an empty folder, with a cache and a $TMPDIR of its own and no toolchain variable set. It can be started
# by hand from anywhere, and exits with 0, with 1 if it failed, or with 77 if it was skipped. It reads:
#   BUILDPROBE              the executable under test; by default the one that `scripts/test` builds
#   BUILDPROBE_TOOLS        the prefix of conda-forge's tools; by default .tools in the source tree
#   BUILDPROBE_TEST_FOLDER  a new folder to work in and keep, in place of a temporary one
#   BUILDPROBE_NO_SKIPS     if set, a missing tool is a failure
set -o errexit -o errtrace -o nounset -o pipefail
shopt -s inherit_errexit

# ---- Declarations

# On a line of its own, puts the test into the subset that takes under a minute.
quick() { :; }

# On a line of its own, moves the test from the default run into `scripts/test slow`.
slow() { :; }

# usage: needs TOOL...
# Skips the test unless each TOOL is on PATH, or is a path that exists. GCC, CMake, Ninja and jq go without saying.
needs() {
  local tool
  for tool; do
    [[ $tool == */* && -e $tool ]] || type -P "$tool" >/dev/null || machine_lacks "$tool"
  done
}

# usage: machine_lacks WHAT
machine_lacks() {
  [[ ! -v BUILDPROBE_NO_SKIPS ]] || fail "this machine lacks $1"
  _skip "$1"
}

# As `needs`, for the few tools that even CI may lack.
needs_optional() {
  local tool
  for tool; do
    type -P "$tool" >/dev/null || _skip "$tool"
  done
}

# ---- Setting up

# usage: write FILE LINE...    or    write FILE <<'EOF'
# Creates missing folders. A file that starts with #! can be run.
write() {
  local start=
  [[ $1 != */* ]] || mkdir -p "${1%/*}"
  if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi >"$1"
  read -r -n 2 start <"$1" || :
  [[ $start != '#!' ]] || chmod +x "$1"
}

# usage: replace FILE OLD NEW
# Replaces every OLD, of which there must be one. Neither text is a pattern.
replace() {
  contains "$1" "$2"
  printf %s "${_text//"$2"/"$3"}" >"$1"
}

# usage: load FILE
# Sources a file that the test has made, which shellcheck cannot follow.
load() {
  # shellcheck source=/dev/null
  . "$1"
}

empty_the_cache() { rm -rf "$BUILDPROBE_CACHE_DIR"; }

# Makes a Wine prefix in ./wine. Its server lives until the test ends.
start_wine() {
  export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d'
  unset DISPLAY
  mkdir wine
  wineserver -p >/dev/null 2>&1
  _wine_started=1
  wine wineboot -i >/dev/null 2>&1
}

# ---- Assertions

# usage: exits STATUS COMMAND...
# Runs a program or a function, which must exit with STATUS: a number, or a pattern such as '0|3'. Sets $status, and
# keeps the output in the files $stdout and $stderr until the next call.
exits() {
  _last_command=${*:2}
  # Under `||` or `if`, a function would run on after one of its commands had failed.
  trap - ERR
  set +o errexit
  (
    set -o errexit
    "${@:2}"
  ) >"$stdout" 2>"$stderr"
  status=$?
  set -o errexit
  trap _command_failed ERR
  [[ $status == @($1) ]] || fail "exited with $status, not $1"
}

# usage: holds JQ_EXPRESSION [FILE]
# The expression must give one `true` for FILE, by default $stdout. Here `all` of an empty list is an error.
holds() {
  local said strict_all='
    def all(items; condition): [items | condition] | if . == [] then error("all of nothing") else map(not) | any | not end;
    def all(condition): all(.[]; condition);
    def all: all(.);'
  said=$(jq "$strict_all $1" "${2:-$stdout}" 2>&1 || echo "(status $?)")
  [[ $said == true ]] || fail "jq said ${said:-nothing} to: $1" "${2:-}"
}

# usage: contains FILE TEXT...
contains() {
  local part
  _read "$1"
  for part in "${2:?}" "${@:3}"; do
    [[ $_text == *"${part:?}"* ]] || fail "${1##*/} lacks: $part" "$1"
  done
}

# usage: lacks FILE TEXT...
# The file must exist.
lacks() {
  local part
  _read "$1"
  for part in "${2:?}" "${@:3}"; do
    [[ $_text != *"$part"* ]] || fail "${1##*/} contains: $part" "$1"
  done
}

# usage: matches FILE PATTERN
# The whole file must match. Only * and ? are special, and they match line breaks too.
matches() {
  local pattern=$2 special
  for special in \\ '[' '('; do pattern=${pattern//"$special"/"\\$special"}; done
  _read "$1"
  # shellcheck disable=SC2053
  [[ $_text == $pattern ]] || fail "${1##*/} does not match: $2" "$1"
}

# usage: equals FILE TEXT
# Byte for byte: a final line break counts.
equals() {
  _read "$1"
  [[ $_text == "$2" ]] || fail "${1##*/} is not: ${2@Q}" "$1"
}

# usage: prints LINE...
# $stdout must be exactly these lines.
prints() {
  local lines
  printf -v lines '%s\n' "$@"
  equals "$stdout" "$lines"
}

# usage: same GOT WANTED
same() { [[ $1 == "$2" ]] || fail "got ${1@Q}, wanted ${2@Q}"; }

# usage: absent PATH...
absent() {
  local path
  for path; do
    [[ ! -e $path && ! -L $path ]] || fail "$path exists"
  done
}

# usage: fail MESSAGE [FILE_TO_SHOW]
# The report goes through a file, so that a failure counts even in a subshell whose status is lost.
fail() {
  local frame file line
  [[ ! -s $_report ]] || exit 1
  {
    for ((frame = ${#BASH_SOURCE[@]} - 1; frame > 0; frame--)); do
      file=${BASH_SOURCE[frame]} line=${BASH_LINENO[frame - 1]}
      [[ $file != "${BASH_SOURCE[0]}" ]] || continue
      [[ $file == /* ]] || file=$_first_folder/$file
      echo "$file:$line: $(sed -n "${line}s/^ *//p" "$file" || :)"
    done
    echo "$1"
    if [[ -f ${2:-} && $2 != "$stdout" && $2 != "$stderr" ]]; then _show "$2" "$2"; fi
    if [[ -v _last_command ]]; then
      echo "--- the last command under \`exits\`: $_last_command"
      _show "its standard output" "$stdout"
      _show "its standard error" "$stderr"
    fi
  } >"$_report"
  exit 1
}

# ---- Internals

# Sets $_text to the content of a file.
_read() {
  [[ -f $1 ]] || fail "there is no file $1"
  if IFS= read -r -d '' _text <"$1"; then fail "$1 is not text"; fi
}

_show() {
  echo "--- $1"
  if (($(wc -c <"$2") <= 6000)); then
    cat "$2"
  else
    head -c 3000 "$2"
    printf '\n[...]\n'
    tail -c 3000 "$2"
  fi
  echo
}

_skip() {
  _skip_reason="this machine lacks $1"
  exit
}

_command_failed() { fail "exited with $?: $BASH_COMMAND"; }

_finish() {
  local result=$? job
  trap - ERR
  set +o errexit
  for job in $(jobs -p); do kill "$job" 2>/dev/null; done
  if [[ -v _wine_started ]]; then
    wineserver -k
    wineserver -w
  fi
  if [[ -s $_report ]]; then
    cat "$_report" >&99
    result=1
  elif [[ -v _skip_reason ]]; then
    echo "$0: skipped: $_skip_reason" >&99
    result=77
  elif ((result != 0)); then
    echo "$0: ended with status $result" >&99
    result=1
  fi
  [[ -v _keep_sandbox ]] || rm -rf "$_sandbox"
  exit "$result"
}

_first_folder=$PWD
SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
TOOLS_DIR=$(realpath -ms "${BUILDPROBE_TOOLS:-$SOURCE_DIR/.tools}")
BUILDPROBE=$(realpath -e "${BUILDPROBE:-$SOURCE_DIR/build/tests/buildprobe}")
# The tests of installing and packaging take it for the build tree of the executable.
BUILD_DIR=${BUILDPROBE%/*}
export SOURCE_DIR TOOLS_DIR BUILDPROBE BUILD_DIR

if [[ -v BUILDPROBE_TEST_FOLDER ]]; then _keep_sandbox=1; fi
_sandbox=$(realpath -m "${BUILDPROBE_TEST_FOLDER:-$(mktemp -d)}")
_report=$_sandbox/failure
stdout=$_sandbox/stdout
stderr=$_sandbox/stderr
mkdir -p "$_sandbox"/{bin,tmp,work}
ln -sf "$BUILDPROBE" "$_sandbox/bin/buildprobe"
: >"$_report"
cd "$_sandbox/work"

export PATH=$_sandbox/bin:$PATH:$TOOLS_DIR/bin TMPDIR=$_sandbox/tmp
export BUILDPROBE_CACHE_DIR=$_sandbox/cache CCACHE_DIR=$_sandbox/ccache
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CUDACXX CUDAHOSTCXX CMAKE_ARGS CMAKE_GENERATOR CMAKE_BUILD_TYPE \
  CMAKE_TOOLCHAIN_FILE CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH NO_COLOR MAKEFLAGS MFLAGS MAKELEVEL \
  CUDAFLAGS CUDAARCHS CUDA_PATH CUDA_HOME CUDAToolkit_ROOT LIBS AR RANLIB FC F77 FFLAGS FCFLAGS BUILDPROBE_TEST_FOLDER
unset BLAS BLAS_LIBS BLAS_LIBRARIES BLA_VENDOR LAPACK LAPACK_LIBS LAPACK_LIBRARIES "${!MPI@}"

# A test may end while its standard error is redirected, so the report has a descriptor of its own.
exec </dev/null 99>&2
trap _command_failed ERR
trap _finish EXIT
