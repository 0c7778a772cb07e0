#!/bin/bash -e
# A batch shows that a name in capitals is absent by declaring it. Every kind of name that exists must resist that, and
# no other question may see the declaration.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 tcc

write inc/names.h <<'EOF'
#define MACRO 1
enum { CONSTANT };
typedef int TYPE;
struct TAG { int FIELD; };
static inline int INLINE(void) { return 1; }
int RENAMED(void) __asm__("rand");
extern int UNDEFINED;
#define ALIAS ABSENT
#ifdef _GNU_SOURCE
#define EXTENSION 1
#endif
EOF
write inc/other.h 'int rand(void);'
export CFLAGS=-Iinc
questions=(symbol:{ABSENT,MACRO,CONSTANT,TYPE,TAG,FIELD,INLINE,RENAMED,UNDEFINED,ALIAS,EXTENSION}@names.h symbol:rand@other.h)
onlookers=(symbol:{ABSENT,MACRO}@names.h {sizeof,decl}:ABSENT@names.h 'sizeof:char[ABSENT]@names.h' sizeof:ALIAS@names.h)

reasons() {
  exits 1 buildprobe check --json "$@"
  jq '.probes | map_values([.builds, .cause, .reason])' "$stdout"
}

for cc in gcc clang-14 tcc; do
  reasons --cc $cc --no-batch "${questions[@]}" >alone
  reasons --cc $cc "${questions[@]}" | diff alone -
  holds '[.probes | to_entries[] | select(.value.builds == "yes").key | ltrimstr("symbol:") | split("@")[0]] | sort ==
    ["ALIAS", "CONSTANT", "INLINE", "MACRO", "RENAMED", "rand"]'
  holds '.probes["symbol:TYPE@names.h"].reason == "TYPE is a type; ask type:TYPE@names.h"'
  exits 1 buildprobe check --json --cc $cc "${onlookers[@]}"
  holds '[.probes | to_entries[] | select(.value.builds != "no").key] == ["symbol:MACRO@names.h"]'
done

exits 1 buildprobe check --json --cc gcc symbol:{EXTENSION,MACRO}@names.h
holds '.probes["symbol:EXTENSION@names.h"].reason | contains("_GNU_SOURCE makes it a yes")'

# In C++ a name can be declared again beside one that a namespace brings.
write inc/spaced.h 'namespace library { static int SPACED; }' 'using namespace library;'
exits 1 buildprobe check --json --cc g++ symbol:{SPACED,ABSENT}@spaced.h
holds '[.probes["symbol:SPACED@spaced.h", "symbol:ABSENT@spaced.h"].builds] == ["yes", "no"]'

# Clang would let an enumerator hide these.
write inc/overloads.h 'static inline __attribute__((overloadable)) int TWICE('{int,float}' x) { return x + x; }'
exits 1 buildprobe check --json --cc clang-14 symbol:{TWICE,ABSENT}@overloads.h decl:TWICE@overloads.h
holds '[.probes["symbol:TWICE@overloads.h", "symbol:ABSENT@overloads.h", "decl:TWICE@overloads.h"].builds] == ["unknown", "no", "yes"]'
# Its tgmath.h has macros that call such functions.
exits 0 buildprobe check --cc clang-14 symbol:cbrt@tgmath.h

# Absent names cost no second compile of their header.
count_compiles() {
  exits '0|1' buildprobe check --cc gcc --no-cache --explain-misses "$@" symbol:{MACRO@names.h,rand@other.h,absent@stdio.h}
  grep -c -e ' -c probe.c' "$stderr"
}
same "$(count_compiles symbol:{MISSING,LACKING}@names.h)" "$(count_compiles)"
