#include "support/sandbox.hpp"

// The output folder, held against the tools that read it.
namespace buildprobe::test {
namespace {

const char* const late_header_profile = R"(format = 1
[option.HAVE_LATE]
when = "header:late.h"
[option.HAVE_STDIO]
when = "header:stdio.h and function:puts"
[backend.USE_WIDE]
needs = ["flag:-fwrapv"]
[variable.TEXT]
value = "a;b ${sourceDir} 'c'"
[variable.LATE_SIZE]
value_of = "sizeof:late@late.h"
[seed.CHECKED]
when = "header:stdio.h"
)";

/// Its project writes what it saw to `seen` in the build folder.
void write_reporting_project(const Sandbox& box) {
  box.write("buildprobe.toml", late_header_profile);
  box.write("include/.keep", "");
  box.write("main.c", "int main(void) { return 0; }\n");
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.15)
project(p C)
option(HAVE_LATE "" ON)
include(CheckCSourceCompiles)
check_c_source_compiles("#error" CHECKED)
add_executable(main main.c)
file(WRITE ${CMAKE_BINARY_DIR}/seen "${HAVE_LATE} ${HAVE_STDIO} ${CHECKED} ${LATE_SIZE}|${TEXT}|${CMAKE_C_FLAGS}")
)");
}

const std::string probe_into_out = "probe() { buildprobe run --cc gcc --cxx g++ --cflags -Iinclude -o out \"$@\"; }\n";

} // namespace

TEST_CASE("a reused build folder follows the cache file, but keeps the user's own values", "[quick]") {
  const Sandbox box;
  write_reporting_project(box);
  REQUIRE(
      box.sh(probe_into_out + "cmake -S . -B b; probe; cmake -DHAVE_STDIO=ON -C out/cache.cmake -B b 2>log").exited(0));
  CHECK_THAT(box.read("b/seen"), StartsWith("ON ON 1 |a;b ${sourceDir} 'c'|"));
  CHECK_THAT(box.read("log"), ContainsSubstring("keeps its HAVE_LATE=ON"));

  REQUIRE(box.sh("cmake -UHAVE_LATE -UCMAKE_C_FLAGS -B b").exited(0));
  CHECK_THAT(box.read("b/seen"), StartsWith("OFF ON 1 |") && EndsWith("/include"));

  box.write("include/late.h", "typedef char late[3];\n");
  REQUIRE(box.sh(probe_into_out + "sleep 1; probe --set HAVE_STDIO=off; cmake --build b").exited(0));
  CHECK_THAT(box.read("b/seen"), StartsWith("ON ON 1 3|"));

  REQUIRE(box.sh(probe_into_out + "rm include/late.h; probe; cmake -C out/cache.cmake -B b").exited(0));
  CHECK_THAT(box.read("b/seen"), StartsWith("OFF ON 1 |"));
}

TEST_CASE("the cache file stops a configure with another compiler") {
  NEEDS_TOOLS("clang-14");
  const Sandbox box;
  write_reporting_project(box);
  box.write("clang.cmake", "set(CMAKE_C_COMPILER clang-14)\n");
  CHECK(box.sh(probe_into_out + R"(probe
    stopped() { fails "$@" 2>log; grep -q 'buildprobe[ :]' log; }
    stopped cmake -DCMAKE_C_COMPILER=clang-14 -C out/cache.cmake -B before
    stopped cmake -C out/cache.cmake -DCMAKE_C_COMPILER=clang-14 -B after
    stopped cmake -C out/cache.cmake -DCMAKE_TOOLCHAIN_FILE=clang.cmake -B file
    CC=clang-14 cmake -C out/cache.cmake -DCMAKE_C_COMPILER=cc -B alias
    cmake -C out/cache.cmake -B reused
    buildprobe run --cc clang-14 -o out
    stopped cmake -C out/cache.cmake -B reused
    stopped cmake -B reused)")
            .exited(0));
}

TEST_CASE("the cache file carries a launcher, arguments and flags with spaces") {
  NEEDS_TOOLS("ccache");
  const Sandbox box;
  write_reporting_project(box);
  box.write("my include/local.h", "int ok[ARGUMENT == 1 && sizeof WORDS == 4 ? 1 : -1];\n");
  box.write("main.c", "#include <local.h>\nint main(void) { return 0; }\n");
  CHECK(box.sh(R"(export CCACHE_DIR=$PWD/ccache
    buildprobe run --cc 'ccache gcc -DARGUMENT' --cflags "'-Imy include' '-DWORDS=\"a b\"'" -o out
    for cmake in cmake "$TOOLS_DIR/bin/cmake"; do
      command -v "$cmake" || continue
      rm -rf b; "$cmake" -C out/cache.cmake -B b; "$cmake" --build b --verbose >log; grep -q 'ccache .*gcc' log
    done)")
            .exited(0));
}

TEST_CASE("a build that ignores -C gets the cache file through env.sh") {
  const Sandbox box;
  write_reporting_project(box);
  box.write("wrapped.toml", "format = 1\nextends = ['buildprobe.toml']\nenv_loads_cache = true\n");
  REQUIRE(box.sh(probe_into_out + R"(probe --profile wrapped.toml; . out/env.sh
    test "$HAVE_LATE $HAVE_STDIO $USE_WIDE_FLAGS" = '0 1 -fwrapv'; cmake -B b; cmake --build b)")
              .exited(0));
  CHECK_THAT(box.read("b/seen"), StartsWith("OFF ON 1 |"));
}

TEST_CASE("CMake takes the preset, and refuses a build folder of an older one") {
  const Sandbox box;
  write_reporting_project(box);
  box.write("CMakeUserPresets.json", R"({"version": 4, "include": ["out/CMakePresets.json"]})");
  REQUIRE(box.sh(probe_into_out + "probe --emit presets; cmake --preset buildprobe").exited(0));
  CHECK_THAT(box.read("build/seen"), StartsWith("OFF ON 1 |a;b ${sourceDir} 'c'|-I"));
  box.write("include/late.h", "typedef char late[3];\n");
  REQUIRE(box.sh(probe_into_out + R"(probe --emit presets; fails cmake -B build 2>log; grep -q 'older preset' log
    cmake --preset buildprobe; cmake --build --preset buildprobe)")
              .exited(0));
  CHECK_THAT(box.read("build/seen"), StartsWith("ON ON 1 3|"));
}

TEST_CASE("Meson, autoconf and CMake build with what was probed, natively and across") {
  NEEDS_TOOLS("meson", "autoconf", "clang-14", "aarch64-linux-gnu-gcc", "qemu-aarch64");
  const bool across = GENERATE(false, true);
  const Sandbox box;
  write_reporting_project(box);
  box.write("main.c",
            std::string("int main(void) { return GIVEN * ") + (across ? "__aarch64__" : "__clang__") + " - 7; }");
  box.write("meson.build", R"(project('p', 'c')
assert(meson.get_external_property('HAVE_STDIO') and not meson.get_external_property('HAVE_LATE'))
assert(meson.get_external_property('USE_WIDE_FLAGS') == ['-fwrapv'])
assert(meson.get_compiler('c').run(files('main.c')[0]).returncode() == 0)
)");
  box.write("configure.ac", R"(AC_INIT([p], [1])
AC_PROG_CC
AC_CHECK_FUNC([puts])
test "$HAVE_STDIO" = 1 && $CC $CFLAGS main.c -o by-configure || exit 1
)");
  const std::string toolchain =
      across ? "cc=aarch64-linux-gnu-gcc runner='qemu-aarch64 -L /usr/aarch64-linux-gnu' kind=cross"
             : "cc=clang-14 runner=env kind=native";
  CHECK(box.sh(toolchain + R"(
    buildprobe run --cc $cc --runner "$runner" --cflags -DGIVEN=7 --emit meson,autoconf -o out
    meson setup --$kind-file out/meson.ini m
    autoconf; CONFIG_SITE=$PWD/out/config.site ./configure >log; grep -q 'puts... (cached) yes' log; $runner ./by-configure
    echo 'enable_testing()
    add_test(NAME runs COMMAND main)' >>CMakeLists.txt
    cmake -C out/cache.cmake -B b; cmake --build b; ctest --test-dir b --no-tests=error)")
            .exited(0));
}

TEST_CASE("the build gets nvcc and its host compiler only where CUDA builds") {
  NEEDS_NVCC();
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[option.USE_CUDA]\nwhen = 'cuda'\n");
  box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nadd_library(k k.cu)\n");
  box.write("k.cu", "__global__ void k() {}\n");
  CHECK(box.sh(R"sh(buildprobe run -o out; cmake -C out/cache.cmake -DCMAKE_CUDA_ARCHITECTURES=OFF -B b
    cmake --build b --verbose >log; test "$(grep -m1 -e '-c .*k.cu' log | grep -o ccbin)" = ccbin
    CUDAHOSTCXX=false buildprobe run -o out; grep -q 'USE_CUDA 0' out/config.h; fails grep nvcc out/cache.cmake out/env.sh)sh")
            .exited(0));
}

TEST_CASE("run fails when a committed profile has something that is now lost", "[quick]") {
  const Sandbox box;
  write_reporting_project(box);
  REQUIRE(box.sh(probe_into_out + R"(probe; cp out/profile.toml without.toml; touch include/late.h
    probe --expect without.toml; cp out/profile.toml with.toml; cp out/config.h before.h; rm include/late.h)")
              .exited(0));
  const auto lost = box.sh(probe_into_out + "probe --expect with.toml");
  CHECK(lost.exited(1));
  CHECK_THAT(lost.err, ContainsSubstring("HAVE_LATE was lost") && ContainsSubstring("late.h"));
  CHECK(box.read("out/config.h") == box.read("before.h"));
  CHECK(box.sh(probe_into_out + "probe --expect buildprobe.toml").exited(2));
}

} // namespace buildprobe::test
