#!/bin/bash -e
# audit trusts what is bound to an absent macOS library, and reports flat-namespace symbols.
. "$(dirname "$0")/common.bash"
needs clang-19 ld64.lld-19 llvm-lipo-19

write_table_sources
write system.cpp 'extern "C" int puts(const char*);' 'int hello() { return puts(""); }'
write libSystem.tbd <<'EOF'
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ _puts, dyld_stub_binder ]
...
EOF
dylib() { clang-19 --target="$1-apple-macos11" -fuse-ld=lld -L. -dynamiclib system.cpp "${@:2}"; }

dylib arm64 user.cpp -undefined dynamic_lookup -o flat.dylib
dylib arm64 table.cpp -install_name @rpath/libt.1.dylib -o libt.1.dylib
dylib arm64 user.cpp libt.1.dylib -Wl,-rpath,@loader_path -o bound.dylib
exits 0 buildprobe audit --json bound.dylib
holds '[.findings[].code] == ["system-library-absent"]'
exits 0 buildprobe audit flat.dylib libt.1.dylib

dylib arm64 other.cpp -install_name @rpath/libt.1.dylib -o libt.1.dylib
audit_finds unresolved-symbol '.message | endswith(": rpc::table()")' flat.dylib
audit_finds unresolved-symbol '.evidence | contains("expected in @rpath/libt.1.dylib")' bound.dylib

dylib x86_64 user.cpp table.cpp -o intel.dylib
llvm-lipo-19 -create intel.dylib flat.dylib -output fat.dylib
audit_finds unresolved-symbol '.message | contains("(arm64)")' fat.dylib
