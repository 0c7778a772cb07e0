#!/bin/bash -e
# Marks in a file for which the loader refuses it, though all its libraries and symbols are there.
. "$(dirname "$0")/common.bash"
needs qemu-x86_64

write plain.c 'int plain(void) { return 0; }'
write main.c 'int plain(void);' 'int main(void) { return plain(); }'
gcc -shared -fPIC plain.c -march=x86-64-v3 -mneeded -o libplain.so
gcc main.c -L. -lplain -Wl,-rpath,'$ORIGIN' -o main
exits 127 qemu-x86_64 -cpu Nehalem ./main
audit_finds above-baseline '.message | contains("marked as needing x86-64-v3")' --baseline x86-64-v2 main
exits 0 buildprobe audit --baseline x86-64-v3 main

write host.c '#include <dlfcn.h>' 'int main(void) { return !dlopen("./plugin.so", RTLD_NOW); }'
write local.c '__thread char bytes[SIZE];' 'char *start(void) { return bytes; }'
gcc host.c -o host
outcomes=
for flags in '-DSIZE=9000' '-DSIZE=9000 -ftls-model=initial-exec' '-DSIZE=900 -ftls-model=initial-exec' '-DSIZE=1 -Wl,-z,nodlopen'; do
  read -ra flags <<<"$flags"
  gcc -shared -fPIC local.c "${flags[@]}" -o plugin.so
  exits '0|1' ./host
  refused=$status
  outcomes+=$refused
  exits "$refused" buildprobe audit --json --host host plugin.so
  holds "[.findings[].code] == [\"cannot-dlopen\"][:$refused]"
done
same "$outcomes" 0101
exits 0 buildprobe audit plugin.so
