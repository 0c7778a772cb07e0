#!/bin/bash -e
# PyTorch: a module links without a source file, and dies when it is loaded.
. "$(dirname "$0")/../prelude.bash"

write module.cpp <<'EOF'
namespace rpc { int table(); }
extern "C" int Py_IsInitialized();
extern "C" int PyInit__C() { return rpc::table() + Py_IsInitialized(); }
EOF
g++ -shared -fPIC module.cpp -o _C.so
exits 1 buildprobe audit --json _C.so
holds '[.findings[].code] == ["unresolved-symbol", "host-symbols"] and (.findings[0].message | endswith(": rpc::table()"))'

write python.cpp 'extern "C" int Py_IsInitialized() { return 1; }'
g++ -shared python.cpp -o python.so
exits 127 env LD_BIND_NOW=1 LD_PRELOAD='./python.so ./_C.so' /bin/true
cp "$stderr" ci.log
exits 1 buildprobe doctor --json --log ci.log
holds '.findings[0] | .code == "unresolved-symbol" and (.message | contains("rpc::table()"))'
