#!/bin/bash -e
# On generated sets of libraries, audit finds a fault exactly when glibc's loader does, of the same kind, and otherwise
# the same files. SEED and SETS in the environment choose other sets.
#
# A program needs libmid, and either may need libleaf. Sound and faulty copies of these lie in the folders a, b and c.
. "$(dirname "$0")/../prelude.bash"
loader=/lib64/ld-linux-x86-64.so.2
needs $loader

# usage: pick VARIABLE CHOICE...
# Not with $RANDOM, whose sequence differs between versions of bash.
state=${SEED:-1}
pick() {
  state=$(((state * 1103515245 + 12345) % 2147483648))
  printf -v "$1" %s "${@:2+(state >> 16) % ($# - 1):1}"
}

# ---- The parts, built once

parts=$PWD/parts
libc=$(gcc -print-file-name=libc.so.6)
libm=$(gcc -print-file-name=libm.so.6)
lib_token=$($loader --list-diagnostics | sed -n 's/^dl_dst_lib="\(.*\)"/\1/p')
mkdir parts
cd parts
write leaf.c 'int f(void) { return 0; }' 'int var[1];'
write leaf-without-f.c 'int var[1];'
write leaf-without-var.c 'int f(void) { return 0; }'
write leaf-grown.c 'int f(void) { return 0; }' 'int var[2];'
for version in 1 2; do
  write leaf-retired$version.c 'int old(void) { return 0; }' 'int var[1];' "__asm__(\".symver old,f@V$version\");"
done
write mid-call.c 'int f(void);' 'int mid(void) { return f(); }'
write mid-address.c 'int f(void);' 'int (*mid)(void) = f;'
write mid-weak.c '__attribute__((weak)) int f(void);' 'int (*mid)(void) = f;'
write mid-unused.c '__asm__(".globl f");'
write main-plain.c 'void _exit(int);' 'void _start(void) { _exit(0); }'
write main-copy.c 'void _exit(int);' 'extern int var[1];' 'void _start(void) { _exit(var[0]); }'
gcc -c -fPIC leaf*.c mid*.c
gcc -c -fPIE main*.c
gcc -c -fPIC -m32 leaf.c -o narrow.o
write both.map 'V1 { global: var; }; V2 { global: f; } V1;'
write first.map 'V1 { global: var; f; };'
write partly.map 'V1 { global: var; }; V2 { } V1;'
leaf() { ld -shared -soname libleaf.so -o "$1.so" "${@:2}"; }
leaf versioned leaf.o --version-script both.map
leaf plain leaf.o
leaf older leaf.o --version-script first.map
leaf partly leaf.o --version-script partly.map
leaf retired1 leaf-retired1.o --version-script partly.map
leaf renamed leaf.o --version-script both.map -soname libother.so
for fault in without-f without-var grown retired2; do leaf $fault leaf-$fault.o --version-script both.map; done
leaf narrow narrow.o -m elf_i386
cp versioned.so foreign.so
printf '\267' | dd of=foreign.so bs=1 seek=18 conv=notrunc status=none
ld -pie -e f leaf.o -o program.so
write script.so "INPUT(libleaf.so.1) /* $(printf %064d 0) */"
cd ..

# ---- One set

# usage: pick_path VARIABLE
pick_path() {
  local start folder end entries=() count
  pick count 1 2 3 3
  while ((count-- > 0)); do
    pick start '$ORIGIN/..' '${ORIGIN}/..' "$PWD" .
    pick folder a b c
    pick end '' '' '' '' '' '' '/$LIB' '/${PLATFORM}'
    entries+=("$start/$folder$end")
  done
  local IFS=:
  printf -v "$1" %s "${entries[*]}"
}

# Sets $options to those of a link.
pick_options() {
  local tags path binding defaults
  pick tags '' --disable-new-dtags --disable-new-dtags --enable-new-dtags --enable-new-dtags
  pick_path path
  pick binding lazy lazy now
  pick defaults defs{,,,,,,,,,,,,,,} nodefaultlib
  options=(-z "$binding" -z "$defaults" -z undefs --allow-shlib-undefined -rpath-link "$parts")
  if [[ -n $tags ]]; then options+=("$tags" -rpath "$path"); fi
}

# usage: place FILE FOLDER NAME
# As a link, so that a library's $ORIGIN is never where it really lies.
place() {
  local where folder
  pick where . . . . . . . . tls glibc-hwcaps/x86-64-v2
  ln -s "$1" "$2/$where/$3"
  for folder in "$lib_token" platform; do
    pick where here nowhere
    if [[ $where == here ]]; then ln -s "$1" "$2/$folder/$3"; fi
  done
}

generate() {
  local folder linked use needed order interpreter kind
  mkdir -p bin real {a,b,c}/{tls,glibc-hwcaps/x86-64-v2,"$lib_token",platform}
  pick linked "$parts"/{versioned,versioned,plain}.so
  pick use call call address weak unused
  pick needed "$linked" "$linked" "$linked" "$libm"
  pick_options
  ld -shared -soname libmid.so "$parts/mid-$use.o" "$needed" "${options[@]}" -o real/libmid.so

  pick use plain copy
  pick order after before
  needed=(real/libmid.so)
  if [[ $use == copy && $order == after ]]; then needed+=("$linked"); fi
  if [[ $use == copy && $order == before ]]; then needed=("$linked" real/libmid.so); fi
  pick interpreter $loader{,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,.9} "$parts/script.so"
  pick kind -pie -no-pie
  pick_options
  ld "$kind" -dynamic-linker "$interpreter" "$parts/main-$use.o" "${needed[@]}" "$libc" "${options[@]}" -o bin/main 2>link.log
  ln -s bin/main start

  for folder in a b c; do
    ln -s platform $folder/x86_64
    ln -s platform $folder/haswell
    place "$PWD/real/libmid.so" $folder libmid.so
    pick kind versioned{,,,,,} plain older partly retired1 retired2 renamed without-f without-var grown narrow foreign program script none
    if [[ $kind != none ]]; then place "$parts/$kind.so" $folder libleaf.so; fi
  done
  pick_path library_path
  pick library_path '' "$library_path" "${library_path//:/;}"
}

# usage: start [VARIABLE=VALUE...]
# On this CPU, and on one below x86-64-v2.
start() {
  env LD_LIBRARY_PATH="$library_path" "$@" ./start || echo failed
  env LD_LIBRARY_PATH="$library_path" GLIBC_TUNABLES=glibc.cpu.hwcaps=-SSE4_2 "$@" ./start || echo failed
}

declare -A seen
compare() {
  local said code faults='[.findings[] | select(.severity != "note" or (.message | contains("only on some CPUs")))]'
  said=$(start LD_BIND_NOW=1 2>&1)
  exits '0|1' env LD_LIBRARY_PATH="$library_path" buildprobe audit --json start
  case $said in
  '') code=none ;;
  env:*) code=missing-interpreter ;;
  *'cannot open shared'* | *'wrong ELF class'*) code='missing-library|library-not-on-path' ;;
  *'invalid ELF header'* | *'cannot dynamically load'*) code=missing-library ;;
  *"' not found"* | *'no version information'*) code=missing-symbol-version ;;
  *'undefined symbol'*) code=unresolved-symbol ;;
  *'different size'*) code=variable-grew ;;
  *) fail "the loader said: $said" ;;
  esac
  seen[$code]=1
  if [[ $code == none ]]; then
    holds "$faults == []"
    same "$(jq -r '.files[1:][]' "$stdout" | xargs realpath | sort -u)" \
      "$(start LD_TRACE_LOADED_OBJECTS=1 | grep -o '[^[:space:]]*/[^[:space:]]*' | xargs realpath | sort -u)"
  else
    holds "$faults | any(.code | test(\"^($code)$\"))"
  fi
  if [[ $code == unresolved-symbol ]]; then
    said=$(start 2>&1)
    if [[ $said == *failed* ]]; then said=false; else said=true; fi
    holds "$faults | map(select(.code != \"variable-grew\")) | all(.evidence | contains(\"lazy binding\")) == $said"
  fi
}

for ((set = 1; set <= ${SETS:-40}; set++)); do
  mkdir $set
  cd $set
  generate
  compare
  cd ..
done
# Sets that all passed, or all failed alike, would show little.
same "${#seen[@]}" 7
