// The tables of options, languages and compilers.
#include "model/language.hpp"
#include "support/test.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"

namespace buildprobe::test {

TEST_CASE("options: the longest spelling decides, and an unknown flag gets the careful defaults") {
  CHECK(role_of({"-Wshadow"}) == FlagRole::enables_warning);
  CHECK(role_of({"-Werror=shadow"}) == FlagRole::makes_errors);
  CHECK(role_of({"-Wl,--fatal-warnings"}) == FlagRole::makes_errors);
  CHECK(role_of({"-Wl,-z,now,--fatal-warnings"}) == FlagRole::other);
  CHECK(role_of({"/force:unresolved"}) == FlagRole::allows_undefined);
  CHECK_FALSE(leaves_plan_alone({"--made-up"}, {}));
  CHECK(sharing_of({"--made-up"}, {.id = "gcc"}, {}) == Sharing::alone);
}

TEST_CASE("options: a path that starts like an option of cl's stays in a link") {
  CHECK(role_of({"/Data/libx.a"}) == FlagRole::library);
  CHECK_FALSE(is_only_for_compiles({"/Data/libx.a"}));
  CHECK(is_only_for_compiles({"-DX"}));
}

TEST_CASE("options: a warning shares a command only if it can hide no other's complaint") {
  const Compiler gcc{.id = "gcc"};
  const Compiler clang{.id = "clang"};
  CHECK(sharing_of({"-Wall"}, gcc, {}) == Sharing::warning);
  CHECK(sharing_of({"-Wall"}, gcc, {"-Wformat-security"}) == Sharing::alone);
  CHECK(sharing_of({"-Wformat-security"}, gcc, {}) == Sharing::alone);
  CHECK(sharing_of({"-Wstrict-aliasing=2"}, gcc, {}) == Sharing::warning_level);
  CHECK(sharing_of({"-Wstrict-aliasing=2"}, clang, {}) == Sharing::alone);
  CHECK(sharing_of({"-Wno-shadow"}, clang, {}) == Sharing::silencer);
  CHECK(sharing_of({"-Wno-unknown-warning-option"}, clang, {}) == Sharing::alone);
  CHECK(sharing_of({"-Wshadow"}, {.id = "tcc"}, {}) == Sharing::alone);
}

TEST_CASE("languages: each row is at its enumerator's place, and owns its suffixes") {
  for (const LanguageInfo& row : languages()) {
    CHECK(&info_of(row.language) == &row);
    for (const std::string& suffix : row.suffixes)
      CHECK(language_of_file("a.b" + suffix) == row.language);
    CHECK(contains(row.greeting_program, "@") == is_standalone(row.language));
  }
}

TEST_CASE("compilers: an imitator is not taken for its model") {
  const auto id_of = [](const Words& macros, DialectId dialect = DialectId::gnu) {
    Compiler compiler{.dialect = dialect};
    for (const std::string& name : macros)
      compiler.macros[name] = "193833130";
    read_identity(compiler);
    return compiler.id;
  };
  CHECK(id_of({"__GNUC__"}) == "gcc");
  CHECK(id_of({"__GNUC__", "__clang__"}) == "clang");
  CHECK(id_of({"__GNUC__", "__clang__", "__apple_build_version__"}) == "apple-clang");
  CHECK(id_of({"__GNUC__", "__NVCOMPILER"}) == "cc");
  CHECK(id_of({"_MSC_FULL_VER"}, DialectId::cl) == "msvc");
  CHECK(id_of({"_MSC_FULL_VER", "__clang__"}, DialectId::cl) == "clang-cl");
}

} // namespace buildprobe::test
