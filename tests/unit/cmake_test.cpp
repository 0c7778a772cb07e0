#include "checks/source_form.hpp"
#include "frontends/cmake/batches/flag_batch.hpp"
#include "frontends/cmake/intercept/check_list.hpp"
#include "frontends/cmake/intercept/prediction.hpp"
#include "support/test.hpp"

namespace buildprobe::cmake {
namespace {

Words no_search(const Words& /*headers*/) { throw std::logic_error("only a chain of headers needs a search"); }

} // namespace

TEST_CASE("cmake: only a prelude and one plain main can join a batch") {
  const auto form = source_form("/* { */\n#include <a.h>\nint main(int argc, char** argv) { return \"}\"[0]; }\n");
  REQUIRE(form);
  CHECK(form->prelude == "/* { */\n#include <a.h>\n");
  CHECK(form->takes_arguments);

  const std::string unfit = GENERATE(
      "int x; int main(void) { return x; }", "int main(void) { return 0; } int x;", "int main(void) {\n#define X\n}",
      "int main(void) { return __LINE__; }", "int main(void) { extern int x; }", "int main(void) {\n#if A\n}\n#endif\n",
      "#if A\nint main(void) {}\n#endif\n", "int main(void) { ( }", "void main(void) {}");
  CHECK_FALSE(source_form(unfit));
}

TEST_CASE("cmake: a header counts as opening only while nothing could skip it") {
  CHECK(opening_headers("#define A\n# include <a.h>\n#include <b/c.h>\n#if 0\n#include <d.h>\n#endif\n") ==
        Words{"a.h", "b/c.h"});
  CHECK(opening_headers("/*\n#include <a.h>\n*/\n#include HEADER(<b.h>)\n").empty());
}

TEST_CASE("cmake: flags that a shell would do more with than split are left to CMake") {
  CHECK(split_flags(R"sh( -O2  -DA="x (y)" -DB=\"z\")sh") == Words{"-O2", "-DA=x (y)", "-DB=\"z\""});
  const std::string text = GENERATE("-a;-b", "$(id)", "`id`", "-I*", "-DA=\"", "-DA=(1)", "-a # b");
  CHECK_THROWS_AS(split_flags(text), NotUnderstood);
}

TEST_CASE("cmake: a listed check takes on the flags and the folder of the next configure") {
  const TestProject asked{.language = Language::cxx,
                          .name = "a b.cxx",
                          .code = "#include <a>\r\nchar c = '\\n';\n",
                          .setting = "s",
                          .flags = {"-O1", "-g", "-I/old/include", "-I/old/out", "-I/older"},
                          .definitions = {"-DA=\"x y\""},
                          .output_use = OutputUse::always,
                          .keeps_program = true,
                          .generated = {{"made/a b.h", "#define A\n\n"}, {"empty.h", ""}}};
  const auto listed =
      parse_check_list(format_check_list({generalised(asked, {{"/old", "/old/out"}, {"-O1", "-g"}})}), "list");
  REQUIRE(listed.size() == 1);
  auto expected = asked;
  expected.flags = {"-O3", "-I/new/include", "-I/build", "-I/older"};
  expected.link_flags = {"-s"};
  CHECK(localised(listed[0], {{"/new", "/build"}, {"-O3"}, {"-s"}}) == expected);
}

TEST_CASE("cmake: a damaged list is reported with its line") {
  CHECK_THROWS_WITH(parse_check_list("", "list"), StartsWith("list:1: not a list of checks"));
  CHECK_THROWS_WITH(parse_check_list("buildprobe checks 1\n\ncheck a.c\nflgs -g\n", "list"),
                    "list:4: unknown field 'flgs'");
  const std::string name = GENERATE("../a.h", "/a.h", "b/../../a.h", "");
  CHECK_THROWS_WITH(parse_check_list("buildprobe checks 1\ncheck a.c\ngenerated " + name + "\\ntext\n", "list"),
                    "list:3: '" + name + "' is not a path within the build folder");
}

TEST_CASE("cmake: warning flags share a compile unless a flag adds code") {
  const auto key = [](const Words& flags) {
    return flag_batch_key(
        {.compiler = {.id = "gcc"}, .compile = {.flags = flags, .code = "int main(void) { return 0; }\n"}});
  };
  CHECK_FALSE(key({"-Wshadow"}).empty());
  CHECK(key({"-Wmissing-include-dirs", "-Wvla"}) == key({"-Wshadow"}));
  CHECK(key({"-include", "a.h", "-Wshadow"}).empty());
}

TEST_CASE("cmake: later checks are predicted through a project's own wrapper") {
  const ProjectScan scan{{written_calls("#[[ my_check(no NO) ]]\nMY_CHECK(read HAVE_READ) # (\nother(a b)\n"
                                        "my_check (\"write\" HAVE_WRITE)\nmy_check(${name} HAVE_IT)")}};
  const auto guesses = predict_checks({.code = "#if __stub_read || thread"}, "is_stub", scan, no_search);
  REQUIRE(guesses.size() == 1);
  CHECK(guesses[0].code == "#if __stub_write || thread");

  const ProjectScan loop{{written_calls("list(APPEND names abs acos asin atan cos)")}};
  const auto items = predict_checks({.code = "return (&asin)[0] + abs(1);"}, "LIBC_HAS_ASIN", loop, no_search);
  REQUIRE(items.size() == 2);
  CHECK(items[1].code == "return (&cos)[0] + abs(1);");
}

TEST_CASE("cmake: a chain of headers is predicted with the earlier ones that exist") {
  const ProjectScan scan{{written_calls("my_check(a.h A)\nmy_check(b.h B)\nmy_check(sys/c.h C)\nmy_check(d.h D)\n"
                                        "my_check(e.h E)")}};
  const auto guesses = predict_checks({.code = include_lines({"a.h", "b.h"})}, "B", scan, [](const Words& headers) {
    CHECK(headers == Words{"b.h", "sys/c.h", "d.h", "e.h"});
    return Words{"sys/c.h"};
  });
  REQUIRE(guesses.size() == 3);
  CHECK(opening_headers(guesses[0].code) == Words{"a.h", "b.h", "sys/c.h"});
  CHECK(opening_headers(guesses[1].code) == Words{"a.h", "b.h", "d.h"});
  CHECK(opening_headers(guesses[2].code) == Words{"a.h", "b.h", "d.h", "e.h"});

  const auto unchained = predict_checks({.code = include_lines({"stdio.h", "b.h"})}, "B", scan, no_search);
  REQUIRE(unchained.size() == 3);
  CHECK(opening_headers(unchained[2].code) == Words{"stdio.h", "e.h"});
}

TEST_CASE("cmake: a loop over flags is predicted with its result variables, and with the flags that it keeps") {
  const ProjectScan scan{{written_calls("list(APPEND flags -Wall -Wvla -Wcast-qual -Wundef)")}};
  TestProject project{.flags = {"-O2"}, .definitions = {"-DHAS__Wvla_C"}, .options = {"-Wvla"}};
  const auto last_guess = [&] {
    const auto guesses = predict_checks(project, "HAS__Wvla_C", scan, no_search);
    REQUIRE(guesses.size() == 2);
    return guesses.back();
  };
  CHECK(last_guess() == TestProject{.flags = {"-O2"}, .definitions = {"-DHAS__Wundef_C"}, .options = {"-Wundef"}});
  project.flags.emplace_back("-Wall");
  CHECK(last_guess().flags == Words{"-O2", "-Wall", "-Wvla", "-Wcast-qual"});
}

} // namespace buildprobe::cmake
