#!/bin/bash -e
# audit finds a symbol that nothing provides, takes it from a library or a host, and runs none of the code.
. "$(dirname "$0")/common.bash"
quick

write_table_sources
write trap.c '#include <stdio.h>' '__attribute__((constructor)) static void run(void) { fopen("ran", "w"); }'
write main.cpp 'int main() {}'
gcc -c -fPIC trap.c
g++ -shared -fPIC user.cpp trap.o -o 'my plug-in.so'
g++ -shared -fPIC table.cpp -o libtable.so
g++ -rdynamic main.cpp table.cpp -o host
g++ main.cpp table.cpp -o closed

audit_finds unresolved-symbol '.message | contains("rpc::table()")' 'my plug-in.so'
audit_finds unresolved-symbol '.message | contains("rpc::table()")' --host closed 'my plug-in.so'
exits 0 buildprobe audit --host host 'my plug-in.so'
exits 0 buildprobe audit 'my plug-in.so' libtable.so
absent ran
