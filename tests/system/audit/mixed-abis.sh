#!/bin/bash -e
# audit finds mixed string ABIs and two C++ libraries.
. "$(dirname "$0")/common.bash"

write name.cpp '#include <string>' 'std::string name(const std::string& a) { return a + a; }'
write user.cpp '#include <string>' 'std::string name(const std::string&);' 'int use() { return name("a")[0]; }'
g++ -shared -fPIC name.cpp -o new.so
g++ -shared -fPIC -D_GLIBCXX_USE_CXX11_ABI=0 user.cpp -o user.so
g++ -shared -fPIC -D_GLIBCXX_USE_CXX11_ABI=0 name.cpp -o old.so

exits 0 buildprobe audit old.so user.so
audit_finds abi-mismatch '.fix | contains("user.so with -D_GLIBCXX_USE_CXX11_ABI=1")' new.so user.so
audit_finds abi-mismatch '.message | contains("string ABIs")' new.so old.so

write f.c 'int f(void) { return 0; }'
gcc -shared f.c -Wl,-soname,libc++.so.1 -o libc++.so.1
gcc -shared f.c -Wl,--no-as-needed,-rpath,'$ORIGIN' libc++.so.1 -o llvm.so
audit_finds abi-mismatch '.message | contains("libc++.so.1")' new.so llvm.so
