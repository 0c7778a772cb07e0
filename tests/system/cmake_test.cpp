#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

constexpr const char* small_project = R"cmake(
cmake_minimum_required(VERSION 3.20)
project(small C)
include(CheckIncludeFile)
check_include_file(extra.h HAVE_EXTRA_H)
file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "[${HAVE_EXTRA_H}]${MARKS}")
file(WRITE ${CMAKE_BINARY_DIR}/main.c "int main(void) { return 0; }")
add_executable(main ${CMAKE_BINARY_DIR}/main.c)
)cmake";

constexpr const char* found_in_traps =
    "C_AFTER_NONSENSE C_DEFINES_TYPE C_FALLS_OFF F_ABORT F_MALLOC H_STDDEF H_STDIO "
    "L_closes L_ctype L_errno L_limits L_stdio O_SHADOW O_UNDEF O_VLA S_MACRO S_PUTS W_SECOND W_THIRD 1,,2,8";

void compare_calls_with_plain_cmake(const std::string& program, const std::string& generator) {
  const Sandbox box;
  const auto configure = "--cmake " + program + " -- -S $SOURCE_DIR/tests/system/cmake_projects/calls -G '" + generator;
  const auto first = box.sh("buildprobe cmake --json --verify " + configure + "' -B first");
  CHECK(first.satisfies(".differences == [] and .status == 0 and .answered >= 20"));
  CHECK_THAT(first.err, !ContainsSubstring("intercept.cmake"));
  const auto answers = box.read("first/answers.txt");
  for (const auto* expected :
       {"LOCAL=TRUE cache=\n", "LOCAL= cache=\n", "SHADOWED=TRUE", "AWKWARD=TRUE", "SHORT=2", "error the;reason",
        "IN_11=FALSE", "IN_17=TRUE", "OLD_POLICY=FALSE", "LEVEL_1=FALSE", "LEVEL_2=TRUE", "BESIDE=FALSE", "BESIDE=TRUE",
        "ON_CPATH=TRUE", "RELATIVE=TRUE", "CLIMBING=TRUE", "SAID=hello two"})
    CHECK_THAT(answers, ContainsSubstring(expected));

  const auto warm = box.sh("buildprobe cmake --json " + configure + "' -B warm");
  CHECK(warm.satisfies(".from_cache >= 16"));
  CHECK(box.read("warm/answers.txt") == answers);
}

} // namespace

TEST_CASE("cmake: every form of call gives what CMake gives") { compare_calls_with_plain_cmake("cmake", "Ninja"); }

TEST_CASE("cmake: the newest CMake with Make gives what it gives plainly") {
  NEEDS_TOOLS(path_text(tools_dir() / "bin" / "cmake"), "make");
  compare_calls_with_plain_cmake("$TOOLS_DIR/bin/cmake", "Unix Makefiles");
}

TEST_CASE("cmake: in a batch no check answers another") {
  NEEDS_TOOLS("clang-14");
  const Sandbox box;
  const std::string project = " -- -G Ninja -S $SOURCE_DIR/tests/system/cmake_projects/traps";
  const auto foreseen = box.sh("CC=gcc buildprobe cmake --json --verify --save-questions list" + project + " -B gcc");
  CHECK(foreseen.satisfies(".differences == [] and .batched >= 10"));
  CHECK(box.read("gcc/answers.txt") == found_in_traps);

  const auto listed = box.sh("CC=clang-14 CFLAGS='-O2 -ffunction-sections' LDFLAGS=-Wl,--gc-sections "
                             "buildprobe cmake --json --no-cache --questions list" +
                             project + " -B clang");
  CHECK(listed.satisfies(".batched >= 18 and .from_cache == 0"));
  CHECK(box.read("clang/answers.txt") == found_in_traps);
}

TEST_CASE("cmake: a header that appears changes the answer, and the folder works without buildprobe", "[quick]") {
  const Sandbox box;
  box.write("the source/CMakeLists.txt", small_project);
  const auto result = box.sh(R"sh(
    mkdir inc; export CFLAGS=-I$PWD/inc
    buildprobe cmake -- -S 'the source' -B b1 -G Ninja >/dev/null
    buildprobe cmake -- -S 'the source' -B b2 -G Ninja
    touch inc/extra.h
    buildprobe cmake -- -S 'the source' -B 'b 3' -G Ninja >/dev/null
    rm -r "$BUILDPROBE_CACHE_DIR"
    fails grep -i -e buildprobe/ -e INCLUDE_BEFORE 'b 3/CMakeCache.txt'
    cmake --build 'b 3' >built; fails grep Re-running built
    cmake 'b 3' -UHAVE_EXTRA_H >/dev/null
    buildprobe cmake --verify -- 'b 3' -UHAVE_EXTRA_H >&2)sh");
  REQUIRE(result.exited(0));
  CHECK_THAT(result.out, ContainsSubstring("buildprobe: 1 check answered (1 from the cache), 1 passed on to CMake, "));
  CHECK(box.read("b2/answers.txt") == "[]");
  CHECK(box.read("b 3/answers.txt") == "[1]");
}

TEST_CASE("cmake: an answer moves to another build folder only with the files that it rests on") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(moving C)
    set(folder ${CMAKE_BINARY_DIR}/CMakeFiles/CMakeTmp)
    file(WRITE ${folder}/named.h "#if ${FAIL}\n#error\n#endif\n")
    file(WRITE ${folder}/a.c "#define NAME \"named.h\"\n#include NAME\nint main(void) { return 0; }")
    try_compile(BUILT ${CMAKE_BINARY_DIR} ${folder}/a.c OUTPUT_VARIABLE text)
    string(FIND "${text}" ${folder} position)
    file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "${BUILT} ${position}"))cmake");
  CHECK(box.sh("buildprobe cmake --json -- -B one -DFAIL=0").satisfies(".from_cache == 0"));
  CHECK(box.sh("buildprobe cmake --json -- -B two -DFAIL=0").satisfies(".from_cache == 1"));
  CHECK(box.sh("buildprobe cmake --json -- -B six -DFAIL=1").satisfies(".from_cache == 0"));
  CHECK(box.read("two/answers.txt") == box.read("one/answers.txt"));
  CHECK_THAT(box.read("two/answers.txt"), StartsWith("TRUE"));
  CHECK_THAT(box.read("six/answers.txt"), StartsWith("FALSE"));
}

TEST_CASE("cmake: a check that reads generated files and its own output is prepared, and prints what CMake prints") {
  NEEDS_TOOLS(path_text(tools_dir() / "bin" / "cmake"), "make");
  const Sandbox box;
  const std::string program = GENERATE("cmake", "$TOOLS_DIR/bin/cmake");
  const std::string generator = GENERATE("Ninja", "'Unix Makefiles'");
  const auto project = " -S $SOURCE_DIR/tests/system/cmake_projects/outputs -G " + generator;
  const auto fast = "buildprobe cmake --json --cmake " + program;
  REQUIRE(box.sh(fast + " --save-questions list --" + project + " -B first -DLIMIT=3").satisfies(".answered == 0"));

  // All but the one that warns and the one that needs quotes.
  const auto listed = fast + " --no-cache --questions list --" + project;
  CHECK(box.sh(listed + " -B same -DLIMIT=3").satisfies(".compiled == 4"));
  CHECK(box.read("same/answers.txt") == box.read("first/answers.txt"));

  REQUIRE(box.sh(fast + " --" + project + " -B warm -DLIMIT=3").satisfies(".from_cache == 6"));
  CHECK(box.read("warm/answers.txt") == box.read("first/answers.txt"));

  CHECK(box.sh(listed + " -B other -DLIMIT=2").satisfies(".compiled == 1"));
  CHECK_THAT(box.read("other/answers.txt"), ContainsSubstring("FITS_2=TRUE") && ContainsSubstring("FITS_3=FALSE") &&
                                                ContainsSubstring("#error too big"));
}

TEST_CASE("cmake: a list of checks in format 1 is still prepared") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(listed C)
    foreach(number RANGE 1 4)
      math(EXPR square "${number} * ${number}")
      try_compile(BUILT_${number} SOURCE_FROM_CONTENT a.c "int main(void) { return ${square}; }")
    endforeach())cmake");
  const std::string configure = "buildprobe cmake --json --no-cache ";
  CHECK(box.sh(configure + "-- -B unlisted").satisfies(".batched == 0"));
  CHECK(box.sh(configure + "--questions $SOURCE_DIR/tests/data/format-1/checks.txt -- -B out")
            .satisfies(".batched == 4"));
}

TEST_CASE("cmake: an include folder that appears changes the answer where its absence is an error") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(folders C)
    try_compile(BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return 0; }"
                COMPILE_DEFINITIONS -Werror -Wmissing-include-dirs -I${CMAKE_SOURCE_DIR}/late)
    file(APPEND ${CMAKE_SOURCE_DIR}/answers.txt "${BUILT} "))cmake");
  REQUIRE(box.sh("buildprobe cmake -- -B one; mkdir late; buildprobe cmake -- -B two").exited(0));
  CHECK(box.read("answers.txt") == "FALSE TRUE ");
}

TEST_CASE("cmake: what a configure makes just before a check is seen, also when the check is remembered") {
  NEEDS_TOOLS("clang-14");
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(late C)
    set(made ${CMAKE_SOURCE_DIR}/made)
    function(ask name source)
      try_compile(built SOURCE_FROM_VAR a.c source NO_CACHE ${ARGN})
      file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "${name}=${built} ")
    endfunction()
    set(calls "int late(void); int main(void) { return late(); }")
    ask(EARLY "${calls}" LINK_LIBRARIES late)
    # Lets all that was prepared finish first.
    execute_process(COMMAND sleep 1)
    file(WRITE ${made}/late.c "int late(void) { return 0; }")
    execute_process(COMMAND sh -c "cc -c late.c && ar rc liblate.a late.o" WORKING_DIRECTORY ${made})
    file(WRITE ${made}/flags "${FLAG}")
    ask(BY_PATH "${calls}" LINK_LIBRARIES ${made}/liblate.a)
    ask(BY_VARIABLE "${calls}" LINK_LIBRARIES late)
    ask(RESPONSE "int main(void) { return 0; }" COMPILE_DEFINITIONS @${made}/flags))cmake");
  const std::string cc = GENERATE("gcc", "clang-14");
  for (const std::string flag : {"-O1", "-O1", "-fno-such-flag"}) {
    REQUIRE(box.sh("rm -rf made out; LIBRARY_PATH=$PWD/made CC=" + cc +
                   " buildprobe cmake -- -B out -G Ninja -DFLAG=" + flag)
                .exited(0));
    CHECK(box.read("out/answers.txt") ==
          "EARLY=FALSE BY_PATH=TRUE BY_VARIABLE=TRUE RESPONSE=" + std::string(flag == "-O1" ? "TRUE " : "FALSE "));
  }
}

TEST_CASE("cmake: a file that the configure rewrites leaves the batches of other checks standing") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(rewriting C)
    include(CheckSymbolExists)
    foreach(round 1 2)
      file(WRITE ${CMAKE_BINARY_DIR}/a.c "#include \"stddef.h\"\nint main(void) { return ${round}; }")
      try_compile(BUILT ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/a.c)
    endforeach()
    foreach(name puts putc getc fopen fclose)
      check_symbol_exists(${name} stdio.h HAVE_${name})
    endforeach())cmake");
  REQUIRE(box.sh("buildprobe cmake -- -B first").exited(0));
  CHECK(box.sh("CFLAGS=-DOTHER buildprobe cmake --json -- -B known").satisfies(".batched == 5"));
}

TEST_CASE("cmake: a run path names this build folder, and not an earlier one") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(paths C)
    try_compile(BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return 0; }" COPY_FILE ${CMAKE_BINARY_DIR}/program
                CMAKE_FLAGS "-DLINK_DIRECTORIES=${CMAKE_BINARY_DIR};${CMAKE_SOURCE_DIR}/other" LINK_LIBRARIES m))cmake");
  REQUIRE(box.sh("mkdir other; buildprobe cmake -- -B first").exited(0));
  CHECK(box.sh("buildprobe cmake --json -- -B second").satisfies(".answered == 1"));
  CHECK_THAT(box.sh("readelf -d second/program").out, ContainsSubstring("/second:") && !ContainsSubstring("/first"));
}

TEST_CASE("cmake: presets, includes and the exit status pass through") {
  const Sandbox box;
  box.write("CMakeLists.txt", small_project);
  box.write("inc/extra.h", "");
  box.write("top.cmake", "string(APPEND MARKS ' top')");
  box.write("before.cmake", "string(APPEND MARKS ' before')");
  box.write("CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "p", "binaryDir": "out",
    "environment": {"C_INCLUDE_PATH": "${sourceDir}/inc"},
    "cacheVariables": {"CMAKE_PROJECT_TOP_LEVEL_INCLUDES": "${sourceDir}/top.cmake"}}]})");
  const auto result =
      box.sh("buildprobe cmake --json --verify -- --preset p -DCMAKE_PROJECT_INCLUDE_BEFORE=before.cmake");
  CHECK(result.satisfies(".differences == [] and .answered == 1"));
  CHECK(box.read("out/answers.txt") == "[1]'before''top'");

  box.write("bad/CMakeLists.txt", "project(bad C)\ntry_compile(R SOURCE_FROM_CONTENT a.c x C_STANDARD 1234)\n");
  const auto bad = box.sh("buildprobe cmake -- -S bad -B bad/out");
  CHECK(bad.exited(1));
  CHECK_THAT(bad.err, ContainsSubstring("1234"));
  CHECK(box.sh("test \"$(buildprobe cmake -- --version)\" = \"$(cmake --version)\"").exited(0));
}

TEST_CASE("cmake: a cross build runs its programs through the emulator") {
  NEEDS_TOOLS("aarch64-linux-gnu-gcc", "qemu-aarch64");
  const Sandbox box;
  box.write("arm.cmake", "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)\n"
                         "set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)\n"
                         "add_compile_definitions(FROM_TOOLCHAIN=7)\n");
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(cross C)
    try_run(STATUS BUILT SOURCE_FROM_CONTENT a.c "int main(void) { return FROM_TOOLCHAIN + __aarch64__; }")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(UNLINKED SOURCE_FROM_CONTENT a.c "int absent(void); int f(void) { return absent(); }")
    file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "${STATUS} ${UNLINKED}"))cmake");
  CHECK(box.sh("buildprobe cmake --json -- -B out --toolchain arm.cmake").satisfies(".answered == 2"));
  CHECK(box.read("out/answers.txt") == "8 TRUE");
}

TEST_CASE("cmake: a project that redefines try_compile is configured plainly") {
  const Sandbox box;
  const std::string definition = "macro(try_compile)\n_try_compile(${ARGV})\nset(MARKS own)\nendmacro()\n";
  // The second file is not one that buildprobe reads beforehand.
  const std::string file = GENERATE("own.cmake", "own.txt");
  box.write(file, definition);
  box.write("CMakeLists.txt", replace_all(small_project, "include(", "include(" + file + ")\ninclude("));
  const auto result = box.sh("buildprobe cmake -- -B out");
  CHECK(result.exited(0));
  CHECK_THAT(result.err, ContainsSubstring("redefines try_compile"));
  CHECK(box.read("out/answers.txt") == "[]own");
}

TEST_CASE("cmake: CMake finishes by itself when buildprobe is killed") {
  const Sandbox box;
  box.write("CMakeLists.txt",
            replace_all(small_project, "include(", "execute_process(COMMAND sh -c \"kill -9 $(cat pid)\")\ninclude("));
  const auto result = box.sh(R"sh(
    { sh -c 'echo $$ >pid; exec buildprobe cmake -- -B out' || true; } | cat)sh");
  CHECK_THAT(result.out, ContainsSubstring("Build files have been written"));
  CHECK(box.read("out/answers.txt") == "[]");
}

TEST_CASE("cmake: a misleading answer is CMake's too, and doctor finds it in the log") {
  NEEDS_TOOLS("clang-14", path_text(tools_dir() / "bin" / "cmake"));
  const Sandbox box;
  box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\ninclude(CheckCCompilerFlag)\n"
                              "check_c_compiler_flag(-fno-common HAS_IT)\n");
  const std::string program = GENERATE("cmake", "$TOOLS_DIR/bin/cmake");
  CHECK(box.sh("CC=clang-14 CFLAGS=-Wno-error=restrict buildprobe cmake --json --cmake " + program + " -- -B out")
            .satisfies(".answered == 1"));
  CHECK_THAT(box.read("out/CMakeCache.txt"), ContainsSubstring("HAS_IT:INTERNAL=\n"));
  CHECK(
      box.sh("buildprobe doctor --json --build-dir out")
          .satisfies(R"(any(.findings[]; .culprits == ["-Wno-error=restrict"] and (tostring | contains("HAS_IT"))))"));
}

TEST_CASE("cmake: --verify reports each difference") {
  const Sandbox box;
  box.write("CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.20)
    project(unsteady NONE)
    file(APPEND ${CMAKE_SOURCE_DIR}/visits x)
    file(READ ${CMAKE_SOURCE_DIR}/visits visits)
    set(VISITS ${visits} CACHE STRING "")
    file(WRITE ${CMAKE_BINARY_DIR}/config.h "\n#define VISITS ${visits}\n"))cmake");
  const auto result = box.sh("buildprobe cmake --json --verify -- -B out");
  CHECK(result.exited(1));
  CHECK(result.satisfies(R"([.differences[].what] == ["VISITS:STRING", "config.h:2"])"));
  CHECK(box.read("visits") == "xx");
}

} // namespace buildprobe::test
