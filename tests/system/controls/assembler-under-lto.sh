#!/bin/bash -e
# A probe that is only compiled reaches the assembler, even if the flags or a wrapper ask for LTO.
. "$(dirname "$0")/common.bash"
needs clang-14

write probes.toml 'format = 1' \
  '[probe.real]' 'stage = "compile"' "code = 'void f(void) { __asm__(\"nop\"); }'" \
  '[probe.made_up]' 'stage = "compile"' "code = 'void f(void) { __asm__(\"vinkps\"); }'"
write cc '#!/bin/sh' 'exec gcc -flto "$@"'
for compiler in 'gcc -flto=auto' 'clang-14 -flto=thin' "$PWD/cc"; do
  exits 1 buildprobe check --json --cc "$compiler" --probes probes.toml real made_up
  holds '[.probes.real.builds, .probes.made_up.builds] == ["yes", "no"]'
done
