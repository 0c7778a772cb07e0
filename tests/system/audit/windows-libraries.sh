#!/bin/bash -e
# audit finds a function that a DLL no longer exports, and AVX2 in a DLL.
. "$(dirname "$0")/common.bash"
needs x86_64-w64-mingw32-g++

write_table_sources
write wide.cpp 'void wide(int* __restrict a, int* b) { for (int i = 0; i < 64; i++) a[i] += b[i]; }'
dll() { x86_64-w64-mingw32-g++ -shared "$@"; }

dll table.cpp -o Table.dll
dll user.cpp Table.dll -o user.dll
exits 0 buildprobe audit user.dll

rm Table.dll
dll -O3 -mavx2 wide.cpp -o table.dll
audit_finds unresolved-symbol '.message | endswith(": rpc::table()")' user.dll
audit_finds above-baseline '.message | endswith(": wide(int*, int*)")' --baseline x86-64-v2 table.dll
