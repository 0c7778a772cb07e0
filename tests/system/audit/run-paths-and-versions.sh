#!/bin/bash -e
# audit follows run paths, and finds a missing library and a missing symbol version.
. "$(dirname "$0")/common.bash"

write_table_sources
mkdir lib
build_table_at_version() {
  write map "$1 { global: *; };"
  g++ -shared -fPIC table.cpp -Wl,--version-script=map,-soname,libt.so -o lib/libt.so
}

build_table_at_version T_2
g++ -shared -fPIC user.cpp -Llib -lt -Wl,-rpath,'$ORIGIN/lib' -o libu.so
exits 0 buildprobe audit libu.so

build_table_at_version T_1
audit_finds missing-symbol-version '.message | contains("T_2")' libu.so

mv lib gone
audit_finds missing-library '.message | contains("libt.so")' libu.so
audit_finds missing-symbol-version '.message | contains("T_2")' --library-dir gone libu.so
