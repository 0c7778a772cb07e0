#!/bin/bash -e
# The cache sees a tool's shared library change, and be shadowed.
. "$(dirname "$0")/common.bash"

write as.c <<'END'
#include <unistd.h>
char *extra(void);
int main(int count, char **given) {
  char *words[99] = {"/usr/bin/as", extra()};
  for (int i = 1; i <= count; i++) words[i + 1] = given[i];
  return execv(words[0], words);
}
END
write p.toml 'format = 1' '[probe.avx]' "stage = 'compile'" "code = '__asm__(\"vzeroall\");'"
opcodes() { gcc -shared -fPIC -x c - -o "$1/libopcodes.so" <<<"char *extra(void) { return \"$2\"; }"; }
mkdir bin lib first
opcodes lib --noexecstack
gcc as.c -Llib -lopcodes -Wl,--enable-new-dtags,-rpath,'$ORIGIN/../lib' -o bin/as
export PATH=$PWD/bin:$PATH LD_LIBRARY_PATH=$PWD/first

expect yes --probes p.toml avx
opcodes lib -march=+noavx
expect no --probes p.toml avx
opcodes first --noexecstack
expect yes --probes p.toml avx
