#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// The system's CMake may write the text logs, which under Ninja hold few commands. The newest writes the YAML log.
const Words each_cmake{"cmake", "cmake -G Ninja", "$TOOLS_DIR/bin/cmake -G Ninja"};

void write_checking_project(const Sandbox& box, const std::string& checks) {
  box.write("my project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
foreach(module CCompilerFlag IncludeFile FunctionExists SymbolExists LibraryExists TypeSize CSourceCompiles CSourceRuns)
  include(Check${module})
endforeach()
)" + checks);
}

ShellResult second_opinion_on(const Sandbox& box, const std::string& configure, const std::string& then = ":") {
  return box.sh("rm -rf b; " + configure + " -S 'my project' -B b >&2; " + then +
                "\nlist() { find b -printf '%p %s %T@\\n'; }; list >before"
                "\nstatus=0; buildprobe doctor --json --build-dir b || status=$?; list | cmp - before >&2 && exit "
                "$status; exit 99");
}

TEST_CASE("false negatives are reported by variable with their culprits, and true answers are not") {
  NEEDS_TOOLS(path_text(tools_dir() / "bin/cmake"), "ninja");
  const Sandbox box;
  write_checking_project(box, R"(check_function_exists(puts HAVE_PUTS)
check_library_exists(m cos "" HAVE_LIBM)
check_function_exists(absent_function TRUE_NO_FUNCTION)
check_include_file(absent.h TRUE_NO_HEADER)
check_symbol_exists(puts stdio.h TRUE_YES_SYMBOL)
check_c_compiler_flag(-mavx2 TRUE_YES_FLAG)
set(program "int main(void) { int unused; return 0; }")
check_c_source_compiles("${program}" HAVE_LOCALS)
check_c_source_runs("int main(void) { return 1; }" TRUE_NO_RUN)
set(CMAKE_REQUIRED_FLAGS -Werror)
check_c_source_compiles("__attribute__((absent)) int main(void) { return 0; }" TRUE_NO_ATTRIBUTE)
unset(CMAKE_REQUIRED_FLAGS)
check_c_source_compiles("#warning no\nint main() { return 0; }" BY_PATTERN FAIL_REGEX "no")
)");
  for (const std::string& cmake : each_cmake) {
    const auto result = second_opinion_on(
        box, "CC=gcc CFLAGS='-O2 -Werror=builtin-declaration-mismatch -Werror=unused-variable' " + cmake);
    CHECK(result.exited(1));
    CHECK(result.satisfies(
        R"([.findings[] | select(.severity != "note") | [.code, .fix_tested, .culprits[], (.message | scan("[A-Z]+_[A-Z_]+"))]] ==
        [["false-negative", true, "-Werror=builtin-declaration-mismatch", "HAVE_LIBM", "HAVE_PUTS"],
         ["false-negative", true, "-Werror=unused-variable", "HAVE_LOCALS"]])"));
    CHECK(result.satisfies(R"(.checks | .total == 10 and .unreconstructed_variables == ["BY_PATTERN"])"));
  }
}

TEST_CASE("false positives and stale answers are reported") {
  NEEDS_TOOLS(path_text(tools_dir() / "bin/cmake"), "ninja", "clang-14");
  const Sandbox box;
  write_checking_project(box, R"(check_c_compiler_flag(-Wmade-up HAS_MADE_UP)
check_include_file(later.h HAVE_LATER_H)
check_type_size(long SIZEOF_LONG)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_function_exists(absent_function HAVE_ABSENT)
)");
  for (const std::string& cmake : each_cmake) {
    const auto result = second_opinion_on(
        box, "rm -f later.h; CC=clang-14 CFLAGS=\"-I$PWD -Wno-unknown-warning-option\" " + cmake, "touch later.h");
    CHECK(result.satisfies(R"([.findings[] | [.code, .fix_tested, .culprits[], (.message | scan("[A-Z]+_[A-Z_]+"))]] ==
        [["false-positive", true, "-Wno-unknown-warning-option", "HAS_MADE_UP"],
         ["false-positive", true, "HAVE_ABSENT"], ["false-negative", true, "HAVE_LATER_H"]])"));
  }
}

TEST_CASE("a configure that failed on its compiler is traced to the flag") {
  const Sandbox box;
  write_checking_project(box, "");
  const auto result = second_opinion_on(box, "CC=gcc CFLAGS='-O2 -fabsent' fails cmake");
  CHECK(result.exited(1));
  CHECK(result.satisfies(R"(.findings[0] | .severity == "error" and .culprits == ["-fabsent"])"));
}

TEST_CASE("what is no build folder is refused", "[quick]") {
  const Sandbox box;
  box.write("odd/CMakeCache.txt", "hello\n");
  for (const auto& [folder, reason] : std::map<std::string, std::string>{{".", "no CMakeCache.txt"},
                                                                         {"absent", "no such folder"},
                                                                         {"odd", "not a cache"},
                                                                         {"odd/CMakeCache.txt", "a file"}}) {
    const auto result = box.sh("buildprobe doctor --build-dir " + folder);
    CHECK(result.exited(2));
    CHECK_THAT(result.err, ContainsSubstring(reason));
  }
}

} // namespace
} // namespace buildprobe::test
