#!/bin/bash -e
# A generated project of checks and awkward headers gets CMake's answers: cold, with remembered checks and warm.
# BUILDPROBE_TEST_SEED gives another project.
. "$(dirname "$0")/common.bash"
needs clang-14

seed=${BUILDPROBE_TEST_SEED:-1}
state=$seed

# usage: pick CHOICE...
# Sets $picked. Bash's own RANDOM differs between its versions.
pick() {
  state=$(((state * 1103515245 + 12345) % 2147483648))
  local index=$((state / 65536 % $# + 1))
  picked=${!index}
}

# Each is a header's text, and then bodies of main that use it. They are separated by a bar.
features=(
  'int puts(const char*); int lost(void);|return puts("")|return lost()|return undeclared'
  'struct pair { int first; };|return sizeof(struct pair)|struct pair p = {0}; return p.second'
  'static int helper(void) { return 1; }|return helper()'
  'static int spare;|return spare|spare = 1; return 0'
  'const int bound = 1;|return bound'
  $'#pragma GCC diagnostic error "-Wunused-function"\nstatic int strict(void) { return 1; }|return strict()'
  $'#pragma GCC system_header\nstatic int quiet;|return quiet'
  $'#pragma GCC diagnostic ignored "-Wreturn-type"|(void)0'
  $'int gone(void);\n#define WEAKEN _Pragma("weak gone")|WEAKEN return 0|return gone()|return gone() + 1'
  $'int absent(void);\n#define SUPPLY __asm__(".globl absent; absent:");|SUPPLY return 0|return absent()'
  $'#define PACK _Pragma("pack(1)")|PACK return 0|struct t { char c; int i; }; return sizeof(char[6 - (int)sizeof(struct t)])'
  $'#define HUSH _Pragma("GCC diagnostic ignored \\"-Wunused-variable\\"")|HUSH return 0|int idle; return 0'
  $'#define KEPT 1\n#pragma push_macro("KEPT")\n#undef KEPT\n#define BACK _Pragma("pop_macro(\\"KEPT\\")")|BACK return 0|return KEPT'
  '#define NEXT __COUNTER__|return NEXT|return sizeof(char[NEXT - 1])'
  '#define HERE __LINE__|return sizeof(char[HERE == 2 ? 1 : -1])|return sizeof(char[HERE == 2 ? -1 : 1])'
  '#define NAMED sizeof(char[sizeof __func__ > 5 ? 1 : -1])|return NAMED'
  '#define ESCAPE return 0; } int leaked; int after(void) {|ESCAPE return 0|return leaked'
  '#define UNCLOSED (|return UNCLOSED 0|int local = 0; return local'
  'int main(int, char**);|return 2'
  'inline int twice(int n) { int s = 0; while (n--) s += n * s + 3; return s; }|volatile int n = 2; return twice(n)'
  '__attribute__((deprecated)) int getchar(void);|return getchar()'
  $'#ifdef __cplusplus\ntemplate <int> struct tag {};\ntemplate <int> struct tell { friend int told(tag<0>) { return 0; } };\nint told(tag<0>);\n#endif|return sizeof(tell<0>)|return told(tag<0>())'
  '#warning mind this|return 3'
)
# Each is two headers of which the second ends what the first began.
halves=('struct halves { int first;|};' $'#ifdef __cplusplus\nnamespace open {\n#endif|#ifdef __cplusplus\n}\n#endif'
  'static struct late value;|struct late { int first; };' '#define return int|#undef return'
  $'#pragma GCC diagnostic error "-Wunused-function"\nstatic void early(void) {}|static __inline__ void user(void) { early(); }')

count=0
# usage: check COMMAND ARGUMENTS [MORE_ARGUMENTS]
check() { echo "$1($2 RESULT_$((++count)) ${3:-})"; }

# Sets $language, and prints how the group's checks are built.
begin_group() {
  pick C C CXX
  language=$picked
  pick "-I$PWD/inc" "-I$PWD/inc" "-isystem $PWD/inc" "-idirafter $PWD/inc"
  local folder=$picked
  pick '' '' -O2 '-Wall -Werror' '-O2 -Wall -Wextra -Werror' -Werror=unused-variable '-Wall -pedantic-errors'
  echo "set(CMAKE_REQUIRED_FLAGS \"$folder $picked\")"
}

source_group() {
  local header=h$count.h bodies=('return 0' 'return 1') parts body
  pick 1 1 2
  for _ in $(seq "$picked"); do
    pick "${features[@]}"
    readarray -d '|' -t parts < <(printf %s "$picked")
    echo "${parts[0]}" >>"inc/$header"
    bodies+=("${parts[@]:1}")
  done
  pick '' '' 'FAIL_REGEX warning'
  for body in "${bodies[@]}"; do
    check check_source_compiles "$language [=[#include <$header>"$'\n'"int main(void) { $body; }]=]" "$picked"
  done
}

chain_group() {
  local headers=stddef.h name first=first$count.h second=second$count.h
  pick "${halves[@]}"
  echo "${picked%|*}" >"inc/$first"
  echo "${picked#*|}" >"inc/$second"
  for name in limits.h float.h "$first" "$second"; do
    headers+=";$name"
    check check_include_files "\"$headers\"" "LANGUAGE $language"
  done
}

function_check() {
  pick fork cos made_up printf gets stdin main
  check check_function_exists "$picked"
}

symbol_check() {
  pick puts EOF FILE stdin made_up getline
  check check_symbol_exists "$picked stdio.h"
}

size_check() {
  pick int '"struct a*"' '"union a*"' '"struct a"' size_t void
  check check_type_size "$picked" "LANGUAGE $language"
}

flag_check() {
  pick -Wshadow -Wbogus -Wno-bogus -Wformat-security -Wreorder -Wall -Wmissing-prototypes
  check check_compiler_flag "$language $picked"
}

stock_group() {
  pick function_check symbol_check size_check flag_check
  local kind=$picked
  for _ in 1 2 3 4; do "$kind"; done
}

mkdir inc
{
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(generated C CXX)'
  printf 'include(Check%s)\n' SourceCompiles IncludeFiles FunctionExists SymbolExists TypeSize CompilerFlag
  for group in source source source source source chain stock; do
    begin_group
    "${group}_group"
  done
} >CMakeLists.txt
pick 'gcc g++' 'clang-14 clang++-14'
export CC=${picked% *} CXX=${picked#* }

results() { grep '^\(HAVE_\)\?RESULT_' "$1/CMakeCache.txt"; }

# usage: agrees FOLDER OPTION...
agrees() {
  exits 0 buildprobe cmake --json --cmake "$cmake_program" "${@:2}" -- -G Ninja -B "$1"
  results "$1" >got
  diff wanted got >differences || fail "seed $seed, $1, $CC: $(<differences)" CMakeLists.txt
}

exits 0 "$cmake_program" -G Ninja -B plain
results plain >wanted
agrees cold --save-questions list
empty_the_cache
agrees remembered --questions list
holds ".answered > $count / 2"
agrees warm
holds ".from_cache > $count / 2"
