#include "support/test.hpp"
#include "toolchain/sources/machine_file.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

TEST_CASE("a machine file has constants, lists and joined paths") {
  const auto sections = parse_machine_files({{"base.ini", R"([constants]
root = ~ / 'sdk'
common = ['--sysroot=' + root]  # a comment

[binaries]
c = root / 'bin' / 'cc'
cpp = 'C:\tools\c++ #1'
[built-in options]
c_args = common + [
    # why
    '-O2',
  ]
cpp_args = c_args + ['-fno-rtti']
)"},
                                             {"over.ini", "[constants]\nroot = '/opt'\n"}},
                                            "/home/u");
  CHECK(sections.at("binaries").at("c").elements == Words{"/opt/bin/cc"});
  CHECK(sections.at("binaries").at("cpp").elements == Words{R"(C:\tools\c++ #1)"});
  CHECK(sections.at("built-in options").at("cpp_args").elements == Words{"--sysroot=/opt", "-O2", "-fno-rtti"});
}

TEST_CASE("a bad machine file is refused with its line") {
  const auto parse = [](const std::string& text) { parse_machine_files({{"m.ini", text}}, ""); };
  CHECK_THROWS_WITH(parse("c = 'gcc'"), StartsWith("m.ini:1: expected a section"));
  CHECK_THROWS_WITH(parse("[binaries]\n\nc = gcc"), StartsWith("m.ini:3:") && ContainsSubstring("single quotes"));
  CHECK_THROWS_WITH(parse("[binaries]\nc = 'gcc"), ContainsSubstring("not closed"));
  CHECK_THROWS_WITH(parse("[binaries]\nc = ['a' 'b']"), ContainsSubstring("',' or ']'"));
  CHECK_THROWS_WITH(parse("[binaries]\nc = ['a'] + 'b'"), ContainsSubstring("one of each"));
  CHECK_THROWS_WITH(parse("[binaries]\nc = " + std::string(500, '[')), ContainsSubstring("nested"));
  std::string doubling = "[constants]\nv0 = 'x'\n";
  for (int index = 0; index < 40; ++index)
    doubling += replace_all("v" + std::to_string(index + 1) + " = @ + @\n", "@", "v" + std::to_string(index));
  CHECK_THROWS_WITH(parse(doubling), ContainsSubstring("larger than"));
}

TEST_CASE("definitions are read from a CMake command line") {
  CHECK(cmake_definitions({"-GNinja", "-DA:PATH=/x=y", "-D", "B=", "--toolchain", "t.cmake"}) ==
        CMakeVariables{{"A", "/x=y"}, {"B", ""}, {"CMAKE_TOOLCHAIN_FILE", "t.cmake"}});
}

} // namespace
} // namespace buildprobe
