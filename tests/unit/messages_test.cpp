// What each tool's own words are taken to mean.
#include "support/recorded_tools.hpp"
#include "support/test.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/driver_plan.hpp"

namespace buildprobe::test {

TEST_CASE("messages: each tool's verdict gets its cause") {
  const auto [name, stage, cause] = GENERATE(table<std::string, Stage, Cause>({
      {"gcc-missing-header", Stage::compile, Cause::missing_header},
      {"clang-missing-header", Stage::compile, Cause::missing_header},
      {"clang-cl-missing-header", Stage::compile, Cause::missing_header},
      {"tcc-missing-header", Stage::compile, Cause::missing_header},
      {"gcc-syntax-error", Stage::compile, Cause::compiler_rejects},
      {"gcc-unused-function", Stage::compile, Cause::compiler_rejects},
      {"gcc-unknown-flag", Stage::compile, Cause::unknown_flag},
      {"clang-unknown-flag", Stage::compile, Cause::unknown_flag},
      {"gcc-bad-instruction", Stage::compile, Cause::assembler_rejects},
      {"clang-bad-instruction", Stage::compile, Cause::assembler_rejects},
      {"bfd-undefined", Stage::link, Cause::missing_symbol},
      {"gold-undefined", Stage::link, Cause::missing_symbol},
      {"lld-undefined", Stage::link, Cause::missing_symbol},
      {"tcc-undefined", Stage::link, Cause::missing_symbol},
      {"bfd-missing-library", Stage::link, Cause::missing_library},
      {"gold-missing-library", Stage::link, Cause::missing_library},
      {"lld-missing-library", Stage::link, Cause::missing_library},
  }));
  INFO(name);
  const std::string output = recorded(name);
  CHECK(classify_failure(output, stage) == cause);
  CHECK_FALSE(shows_tool_fault(output));
  CHECK(names_missing_header(decisive_words(output), "absent.h") == (cause == Cause::missing_header));
  CHECK(undefined_symbols(output, false) == (cause == Cause::missing_symbol ? Words{"absent"} : Words{}));
}

TEST_CASE("messages: a killed compiler and a full disk are no verdict") {
  CHECK(shows_tool_fault(recorded("gcc-killed")));
  CHECK(shows_tool_fault(recorded("gcc-disk-full")));
}

TEST_CASE("messages: an error belongs to the member in whose file it lies") {
  const std::string output = recorded(GENERATE("gcc-batch-errors", "clang-batch-errors"));
  CHECK(first_error_in(output, "buildprobe_check_0_").empty());
  CHECK(says_undeclared(first_error_in(output, "buildprobe_check_1_")));
  CHECK_THAT(std::string(first_error_in(output, "buildprobe_check_2_")), StartsWith("error: expected expression"));
  CHECK_FALSE(says_name_is_missing(first_error_in(output, "buildprobe_check_2_")));
}

TEST_CASE("messages: of several sources, only the one that failed is blamed") {
  const Words sources{"probe.c", "1probe.c", "2probe.c"};
  for (const std::string& source : sources) {
    CHECK(blames_only_other_sources(recorded("gcc-several-sources"), sources, source) == (source != "1probe.c"));
    CHECK_FALSE(blames_only_other_sources(recorded("gcc-unknown-flag"), sources, source));
  }
}

TEST_CASE("messages: a complaint names its flag and no other") {
  for (const char* name : {"gcc-unknown-warning", "clang-unknown-warning"}) {
    CHECK(calls_flag_unknown(recorded(name), "-Wmade-up"));
    CHECK_FALSE(calls_flag_unknown(recorded(name), "-Wmade"));
  }
  const Words complaints = flag_complaints(recorded("gcc-flag-for-cxx"));
  REQUIRE(complaints.size() == 1);
  CHECK(quotes_flag(complaints[0], "-Wreorder"));
  CHECK(says_flag_is_for_another_language(complaints[0]));
  CHECK(flag_complaints(recorded("bfd-stub")).empty());
  CHECK(warns_of_stub(recorded("bfd-stub"), "revoke"));
  CHECK_FALSE(warns_of_stub(recorded("bfd-stub"), "voke"));
}

TEST_CASE("messages: a plan names the tools and libraries, and no temporary file") {
  const std::optional<DriverPlan> plan = read_driver_plan(recorded("gcc-plan"), {"/tmp/scratch"});
  REQUIRE(plan);
  CHECK(plan->triple == "x86_64-linux-gnu");
  CHECK(plan->compile_tools == Words{"/usr/lib/gcc/x86_64-linux-gnu/12/cc1", "as"});
  CHECK(has_word(plan->link_tools, "ld"));
  CHECK(has_word(plan->link.libraries, "c"));
  CHECK_FALSE(contains(plan->text, "./cc."));
  CHECK(read_include_folders(recorded("gcc-include-folders")).back() == "/usr/include");
}

} // namespace buildprobe::test
