#!/bin/bash -e
# The symbols of many headers share one link, and get the answers that each gets alone: also where an address is no
# constant, where a symbol is only declared, and where the linker discards all that a program does not use.
. "$(dirname "$0")/../prelude.bash"
needs clang-14 ld.lld ld.gold

write include/odd.h 'extern __thread int errno_like;' 'extern int never_defined;' 'enum { CONSTANT };' \
  'extern __thread int own_counter __attribute__((weak));' 'int rand(void);'
write include/lone.h 'int only_declared(void);'
write discarding-gcc '#!/bin/sh' 'case " $* " in *" -c "* | *" -E "*) ;; *) set -- "$@" -Wl,--gc-sections ;; esac' \
  'exec gcc -ffunction-sections -fdata-sections "$@"'
present=(symbol:{puts,stdout,EOF}@stdio.h symbol:strlen@string.h symbol:fork@unistd.h symbol:{rand,CONSTANT,own_counter}@odd.h)
absent=(symbol:{errno_like,never_defined,undeclared}@odd.h symbol:only_declared@lone.h)

answers() {
  exits 1 buildprobe check --json --explain-misses "$@" "${present[@]}" "${absent[@]}"
  jq -r '.probes | to_entries[] | "\(.key) \(.value.builds)"' "$stdout" | sort
}

export CFLAGS=-Iinclude
{
  printf '%s yes\n' "${present[@]}"
  printf '%s no\n' "${absent[@]}"
} | sort >expected
for toolchain in gcc 'gcc -O2 -fuse-ld=gold' 'clang-14 -fuse-ld=lld' 'gcc -static' "$PWD/discarding-gcc"; do
  answers --cc "$toolchain" | diff expected -
  # The three headers that lack nothing were linked together, with a main.
  contains "$stderr" ' 3probe.o -o probe'
  answers --cc "$toolchain" --no-batch | diff expected -
done

# With no absent function beside them, the symbols still need a link that was seen to refuse something.
LDFLAGS=-Wl,--unresolved-symbols=ignore-all answers --cc gcc | diff expected -
exits 1 buildprobe check --json --cc gcc --ldflags=-Wl,--warn-unresolved-symbols function:{fork,made_up} \
  symbol:puts@stdio.h symbol:only_declared@lone.h
holds '[.probes["function:fork", "function:made_up", "symbol:puts@stdio.h", "symbol:only_declared@lone.h"].builds] == ["yes", "no", "yes", "no"]'

# Our own variables must not be what fails a link.
write sharing-gcc '#!/bin/sh' 'case " $* " in *" -c "* | *" -E "*) ;; *) set -- "$@" -shared ;; esac' 'exec gcc "$@"'
exits 1 buildprobe check --json --cc "$PWD/sharing-gcc" function:{fork,made_up} symbol:puts@stdio.h symbol:only_declared@lone.h
holds '[.probes["function:fork", "function:made_up", "symbol:puts@stdio.h", "symbol:only_declared@lone.h"].builds] == ["yes", "no", "yes", "no"]'
