#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

const std::string which_macros = " symbol:FROM_FILE@stddef.h symbol:FROM_ENV@stddef.h symbol:FROM_OPTIONS@stddef.h";

/// The macros of those three that buildprobe finds defined, a line each.
std::string macros_probed(const std::string& options) {
  return "(buildprobe check --json " + options + which_macros +
         R"jq( || test $? = 1) | jq -r '.probes | map_values(select(.builds == "yes")) | keys[]' | grep -o 'FROM_[A-Z]*')jq";
}

const std::string macros_built = "grep -o 'FROM_[A-Z]*' b/compile_commands.json | sort -u";

TEST_CASE("a CMake toolchain file gives the compiler, target and emulator") {
  NEEDS_TOOLS("clang-19", "aarch64-linux-gnu-gcc", "qemu-aarch64");
  const Sandbox box;
  box.write("my tools/triple.cmake", "set(triple aarch64-linux-gnu)\n");
  box.write("my tools/t.cmake", R"(include("${CMAKE_CURRENT_LIST_DIR}/triple.cmake")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER $ENV{WHICH})
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/${triple} -cpu cortex-a76))");
  for (const std::string compiler : {"clang-19", "aarch64-linux-gnu-gcc"})
    CHECK(box.sh("CC=gcc WHICH=" + compiler +
                 " buildprobe check --json --toolchain 'my tools/t.cmake' arm.dotprod arm.sve")
              .satisfies(R"([.probes["arm.dotprod", "arm.sve"].runs] == ["yes", "no"])"));
}

TEST_CASE("flags from a CMake toolchain file or preset combine as in CMake") {
  const Sandbox box;
  box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(p C)\nadd_library(p p.c)\n");
  box.write("p.c", "");
  box.write("t.cmake",
            GENERATE("set(CMAKE_C_FLAGS_INIT -DFROM_FILE)", "set(CMAKE_C_FLAGS -DFROM_FILE CACHE STRING \"\")",
                     "add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-DFROM_OPTIONS> "
                     "$<$<COMPILE_LANGUAGE:CXX>:-DFROM_FILE>)"));
  box.write("CMakePresets.json", R"({"version": 3, "configurePresets": [
    {"name": "base", "hidden": true, "toolchainFile": "${sourceDir}/t.cmake", "environment": {"CFLAGS": "-DFROM_ENV"}},
    {"name": "mine", "inherits": "base", "binaryDir": "b", "cacheVariables": {"CMAKE_EXPORT_COMPILE_COMMANDS": true}}]})");
  const auto built = box.sh("cmake --preset mine >/dev/null; " + macros_built);
  REQUIRE_THAT(built.out, ContainsSubstring("FROM_"));
  CHECK(box.sh(macros_probed("--preset mine")).out == built.out);
  CHECK(box.sh(macros_probed("--toolchain t.cmake --cflags -DFROM_ENV")).out == built.out);
}

TEST_CASE("a Meson cross file is read as Meson reads it") {
  NEEDS_TOOLS("meson", "aarch64-linux-gnu-gcc", "qemu-aarch64");
  const Sandbox box;
  box.write("meson.build", "project('p', 'c')\nstatic_library('p', 'p.c')\n");
  box.write("p.c", "");
  box.write("cross.txt", R"([constants]
triple = 'aarch64-linux-gnu'
[binaries]
c = triple + '-gcc'
ar = triple + '-ar'
exe_wrapper = ['qemu-aarch64', '-L', '/usr' / triple]
[built-in options]
c_args = ['-DFROM_FILE']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
)");
  const auto built = box.sh("CFLAGS=-DFROM_ENV meson setup --cross-file cross.txt b >/dev/null; " + macros_built);
  REQUIRE(built.out == "FROM_FILE\n");
  CHECK(box.sh("export CFLAGS=-DFROM_ENV; " + macros_probed("--toolchain cross.txt")).out == built.out);
  CHECK(box.sh("buildprobe check --toolchain cross.txt 'runs(arm.neon)'").exited(0));
}

TEST_CASE("conda-forge's activated compiler is probed, with its CMAKE_ARGS") {
  NEEDS_TOOLS("x86_64-conda-linux-gnu-cc", "qemu-x86_64");
  // conda-forge's own scripts add the emulator in this way where they have one.
  const auto result = Sandbox().sh(R"(export CONDA_PREFIX=$TOOLS_DIR
    set +e; for script in "$TOOLS_DIR"/etc/conda/activate.d/*_linux-64.sh; do . "$script" >/dev/null; done; set -e
    export CMAKE_ARGS="$CMAKE_ARGS -DCMAKE_CROSSCOMPILING_EMULATOR:STRING=qemu-x86_64;-cpu;Nehalem"
    buildprobe check --json x86.sse4_2 x86.avx2 symbol:NDEBUG@stddef.h)");
  CHECK(result.exited(0));
  CHECK(result.satisfies(R"([.probes["x86.sse4_2", "x86.avx2"].runs] == ["yes", "no"])"));
}

TEST_CASE("a bad toolchain file is refused with its line", "[quick]") {
  const Sandbox box;
  box.write("t.cmake", "set(A 1)\nmessage(FATAL_ERROR \"set BOARD first\")\n");
  box.write("m.ini", "[binaries]\nc = gcc\n");
  for (const auto& [option, message] :
       std::map<std::string, std::string>{{"--toolchain t.cmake", "t.cmake:2: CMake refuses it: set BOARD first"},
                                          {"--toolchain m.ini", "m.ini:2:"},
                                          {"--toolchain absent.cmake", "absent.cmake"},
                                          {"--preset absent", "CMakePresets.json"}}) {
    const auto result = box.sh("buildprobe check header:stdio.h " + option);
    CHECK(result.exited(2));
    CHECK_THAT(result.err, ContainsSubstring(message));
  }
}

} // namespace
} // namespace buildprobe::test
