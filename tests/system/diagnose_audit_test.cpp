#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// Whether the findings above a note are exactly one, of which `condition` holds.
Verdict audit_finds(const Sandbox& box, const std::string& arguments, const std::string& code,
                    const std::string& condition) {
  const auto result = box.sh("buildprobe audit --json " + arguments);
  if (!result.exited(1))
    return result.exited(1);
  return result.satisfies(R"([.findings[] | select(.severity != "note")] | length == 1 and (.[0] | .code == ")" + code +
                          R"(" and .reproduce != "" and ()" + condition + "))");
}

void write_table_sources(const Sandbox& box) {
  box.write("user.cpp", "namespace rpc { int table(); }\nint init() { return rpc::table(); }\n");
  box.write("table.cpp", "namespace rpc { int table() { return 1; } }\n");
  box.write("other.cpp", "int other() { return 2; }\n");
}

TEST_CASE("audit finds a symbol that nothing provides, and takes it from a library or a host", "[quick]") {
  const Sandbox box;
  write_table_sources(box);
  box.write("trap.c",
            "#include <stdio.h>\n__attribute__((constructor)) static void run(void) { fopen(\"ran\", \"w\"); }\n");
  REQUIRE(box.sh(R"(gcc -c -fPIC trap.c; g++ -shared -fPIC user.cpp trap.o -o 'my plug-in.so'
                    g++ -shared -fPIC table.cpp -o libtable.so
                    echo 'int main() {}' >main.cpp; g++ -rdynamic main.cpp table.cpp -o host; g++ main.cpp table.cpp -o closed)")
              .exited(0));
  const std::string names_it = R"~(.message | contains("rpc::table()"))~";
  CHECK(audit_finds(box, "'my plug-in.so'", "unresolved-symbol", names_it));
  CHECK(audit_finds(box, "--host closed 'my plug-in.so'", "unresolved-symbol", names_it));
  CHECK(box.sh("buildprobe audit --host host my*.so; buildprobe audit my*.so libtable.so").exited(0));
  CHECK_FALSE(box.exists("ran"));
}

TEST_CASE("audit follows run paths, and finds a missing library and a missing symbol version") {
  const Sandbox box;
  write_table_sources(box);
  REQUIRE(box.sh(R"(mkdir lib
                    table() { echo "$1 { global: *; };" >map; g++ -shared -fPIC table.cpp -Wl,--version-script=map,-soname,libt.so -o lib/libt.so; }
                    table T_2; g++ -shared -fPIC user.cpp -Llib -lt -Wl,-rpath,'$ORIGIN/lib' -o libu.so
                    buildprobe audit libu.so; table T_1)")
              .exited(0));
  CHECK(audit_finds(box, "libu.so", "missing-symbol-version", R"(.message | contains("T_2"))"));
  REQUIRE(box.sh("mv lib gone").exited(0));
  CHECK(audit_finds(box, "libu.so", "missing-library", R"(.message | contains("libt.so"))"));
  CHECK(audit_finds(box, "--library-dir gone libu.so", "missing-symbol-version", "true"));
}

TEST_CASE("audit finds mixed string ABIs and two C++ libraries") {
  const Sandbox box;
  box.write("name.cpp", "#include <string>\nstd::string name(const std::string& a) { return a + a; }\n");
  box.write("user.cpp",
            "#include <string>\nstd::string name(const std::string&);\nint use() { return name(\"a\")[0]; }\n");
  REQUIRE(box.sh(R"(so() { g++ -shared -fPIC "$@"; }; old=-D_GLIBCXX_USE_CXX11_ABI=0
                    so name.cpp -o new.so; so $old user.cpp -o user.so; so $old name.cpp -o old.so; buildprobe audit old.so user.so
                    echo 'int f(void) { return 0; }' >f.c; gcc -shared f.c -Wl,-soname,libc++.so.1 -o libc++.so.1
                    gcc -shared f.c -Wl,--no-as-needed,-rpath,'$ORIGIN' libc++.so.1 -o llvm.so)")
              .exited(0));
  CHECK(audit_finds(box, "new.so user.so", "abi-mismatch",
                    R"(.fix | contains("user.so with -D_GLIBCXX_USE_CXX11_ABI=1"))"));
  CHECK(audit_finds(box, "new.so old.so", "abi-mismatch", R"(.message | contains("string ABIs"))"));
  CHECK(audit_finds(box, "new.so llvm.so", "abi-mismatch", R"(.message | contains("libc++.so.1"))"));
}

TEST_CASE("audit names the functions above a baseline, and spares those that the loader chooses") {
  NEEDS_TOOLS("aarch64-linux-gnu-gcc");
  const Sandbox box;
  box.write("x.c",
            R"(#define SUM(name) void name(int* restrict a, int* b) { for (int i = 0; i < 64; i++) a[i] += b[i]; }
                      SUM(plain) __attribute__((target("avx2"))) SUM(wide)
                      __attribute__((target_clones("avx2", "default"))) SUM(cloned))");
  box.write("arm.c", "int dot(signed char* a, signed char* b) { int s = 0; for (int i = 0; i < 64; i++) s += a[i] * "
                     "b[i]; return s; }");
  REQUIRE(box.sh(R"(gcc -O3 -shared -fPIC x.c -o x.so
                    aarch64-linux-gnu-gcc -O3 -march=armv8.4-a -shared arm.c -o arm.so
                    buildprobe audit --baseline x86-64-v3 x.so; buildprobe audit --baseline armv8.4-a arm.so)")
              .exited(0));
  CHECK(audit_finds(box, "--baseline x86-64-v2 x.so", "above-baseline", R"(.message | contains("1 function: wide."))"));
  CHECK(audit_finds(box, "--baseline armv8-a arm.so", "above-baseline", R"(.message | test("arm.dotprod.*: dot"))"));
  box.write("count.c", "int count(int* n) { return __atomic_add_fetch(n, 1, __ATOMIC_SEQ_CST); }");
  CHECK(box.sh("aarch64-linux-gnu-gcc -O2 -s -shared count.c -o outlined.so; buildprobe audit --baseline armv8-a "
               "outlined.so\n"
               "aarch64-linux-gnu-gcc -O2 -s -shared -march=armv8.1-a count.c -o inlined.so")
            .exited(0));
  CHECK(audit_finds(box, "--baseline armv8-a inlined.so", "above-baseline", R"(.message | contains("arm.lse"))"));
  CHECK(box.sh("buildprobe audit --baseline armv8-a x.so").exited(2));
  CHECK(box.sh("buildprobe audit --json arm.so x.so").satisfies(R"(.findings[0].code == "mixed-architectures")"));
}

TEST_CASE("audit has no warning for the system's libraries") {
  const Sandbox box;
  CHECK(box.sh(R"~(path() { g++ -print-file-name=$1; }
                   buildprobe audit $(path libstdc++.so) $(path libgomp.so) /bin/sh
                   buildprobe audit --baseline x86-64 $(path libm.so.6))~")
            .exited(0));
}

TEST_CASE("audit trusts what is bound to an absent macOS library, and reports flat-namespace symbols") {
  NEEDS_TOOLS("clang-19", "ld64.lld-19", "llvm-lipo-19");
  const Sandbox box;
  write_table_sources(box);
  box.write("system.cpp", "extern \"C\" int puts(const char*);\nint hello() { return puts(\"\"); }\n");
  box.write("libSystem.tbd",
            "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos, x86_64-macos ]\n"
            "install-name: /usr/lib/libSystem.B.dylib\nexports:\n  - targets: [ arm64-macos, x86_64-macos ]\n"
            "    symbols: [ _puts, dyld_stub_binder ]\n...\n");
  REQUIRE(
      box.sh(R"(dylib() { clang-19 --target=${cpu:-arm64}-apple-macos11 -fuse-ld=lld -L. -dynamiclib system.cpp "$@"; }
                    dylib user.cpp -undefined dynamic_lookup -o flat.dylib
                    dylib table.cpp -install_name @rpath/libt.1.dylib -o libt.1.dylib
                    dylib user.cpp libt.1.dylib -Wl,-rpath,@loader_path -o bound.dylib
                    buildprobe audit --json bound.dylib | jq -e '[.findings[].code] == ["system-library-absent"]'
                    buildprobe audit flat.dylib libt.1.dylib
                    dylib other.cpp -install_name @rpath/libt.1.dylib -o libt.1.dylib
                    cpu=x86_64 dylib user.cpp table.cpp -o intel.dylib; llvm-lipo-19 -create intel.dylib flat.dylib -output fat.dylib)")
          .exited(0));
  CHECK(audit_finds(box, "flat.dylib", "unresolved-symbol", R"~(.message | endswith(": rpc::table()"))~"));
  CHECK(audit_finds(box, "bound.dylib", "unresolved-symbol",
                    R"(.evidence | contains("expected in @rpath/libt.1.dylib"))"));
  CHECK(audit_finds(box, "fat.dylib", "unresolved-symbol", R"~(.message | contains("(arm64)"))~"));
}

TEST_CASE("audit finds a function that a DLL no longer exports, and AVX2 in a DLL") {
  NEEDS_TOOLS("x86_64-w64-mingw32-g++");
  const Sandbox box;
  write_table_sources(box);
  box.write("wide.cpp", "void wide(int* __restrict a, int* b) { for (int i = 0; i < 64; i++) a[i] += b[i]; }\n");
  REQUIRE(box.sh(R"(dll() { x86_64-w64-mingw32-g++ -shared "$@"; }
                    dll table.cpp -o Table.dll; dll user.cpp Table.dll -o user.dll; buildprobe audit user.dll
                    rm Table.dll; dll -O3 -mavx2 wide.cpp -o table.dll)")
              .exited(0));
  CHECK(audit_finds(box, "user.dll", "unresolved-symbol", R"~(.message | endswith(": rpc::table()"))~"));
  CHECK(audit_finds(box, "--baseline x86-64-v2 table.dll", "above-baseline",
                    R"~(.message | endswith(": wide(int*, int*)"))~"));
}

TEST_CASE("audit refuses what no loader takes", "[quick]") {
  const Sandbox box;
  REQUIRE(box.sh("echo 'int a;' >a.c; gcc -c a.c; ar rc a.a a.o; gcc -shared a.o -o a.so; head -c 900 a.so >cut.so")
              .exited(0));
  for (const auto& [file, reason] : std::map<std::string, std::string>{{"a.c", "not an ELF"},
                                                                       {"a.o", "object"},
                                                                       {"a.a", "static library"},
                                                                       {"cut.so", "damaged"},
                                                                       {"absent.so", "no such file"},
                                                                       {".", "not a regular file"}}) {
    const auto result = box.sh("buildprobe audit " + file);
    CHECK(result.exited(2));
    CHECK_THAT(result.err, ContainsSubstring(file + ": ") && ContainsSubstring(reason));
  }
}

} // namespace
} // namespace buildprobe::test
