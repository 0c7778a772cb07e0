#!/bin/bash -e
# SVE's intrinsics have no body in any header and no symbol in any library, yet calls of them build.
. "$(dirname "$0")/../prelude.bash"
needs aarch64-linux-gnu-gcc clang-19

write inc/mixed.h '#include <arm_sve.h>' 'int only_declared(void);'
write call.c '#include <mixed.h>' 'int main(void) { return svcntb(); }'
export CFLAGS='-march=armv8-a+sve -Iinc'
for cc in aarch64-linux-gnu-gcc 'clang-19 --target=aarch64-linux-gnu'; do
  # shellcheck disable=SC2086
  $cc $CFLAGS call.c
  exits 1 buildprobe check --json --cc "$cc" {symbol,decl}:{svcntb,svadd_s32_x,svmade_up}@mixed.h symbol:{only_declared,__builtin_expect}@mixed.h
  holds '[.probes | to_entries[] | select(.value.builds != "yes") | "\(.key) \(.value.builds)"] ==
    ["decl:svmade_up@mixed.h no", "symbol:only_declared@mixed.h no", "symbol:svmade_up@mixed.h no"]'
done

# A name is not the compiler's own because the preprocessor's output ends before it.
write inc/late.h '#pragma pack()' 'int only_declared(void);'
write cutting-gcc '#!/bin/sh' 'case " $* " in *" -w -E "*) gcc "$@" | sed /pragma/q ;; *) exec gcc "$@" ;; esac'
CFLAGS=-Iinc exits 1 buildprobe check --cc ./cutting-gcc symbol:only_declared@late.h
