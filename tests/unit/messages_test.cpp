// What each tool's own words are taken to mean. Xcode and MSVC do not run here, so their records have the wording of
// public build logs and of Microsoft's reference, with our names put in.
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
      {"msvc-missing-header", Stage::compile, Cause::missing_header},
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
      {"msvc-undefined", Stage::link, Cause::missing_symbol},
      {"xcode14-undefined", Stage::link, Cause::missing_symbol},
      {"xcode15-undefined", Stage::link, Cause::missing_symbol},
      {"xcode15-unknown-flag", Stage::link, Cause::unknown_flag},
      {"xcode15-missing-library", Stage::link, Cause::missing_library},
      {"msvc-missing-library", Stage::link, Cause::missing_library},
      {"bfd-missing-library", Stage::link, Cause::missing_library},
      {"gold-missing-library", Stage::link, Cause::missing_library},
      {"lld-missing-library", Stage::link, Cause::missing_library},
  }));
  INFO(name);
  const std::string output = recorded(name);
  CHECK(classify_failure(output, stage) == cause);
  CHECK(kind_of_failure(output, stage, {}) == Failure::verdict);
  CHECK(names_missing_header(decisive_words(output), "absent.h") == (cause == Cause::missing_header));
  CHECK(undefined_symbols(output, name.starts_with("xcode")) ==
        (cause == Cause::missing_symbol ? Words{"absent"} : Words{}));
}

TEST_CASE("messages: a reason keeps the position in a source of the user's, wherever that lies") {
  CHECK(decisive_words("probe.c:1:2: error: expected ';'") == "expected ';'");
  CHECK(decisive_words("../builtin/probes/kernels/conv/avx2.cpp:1:2: error: expected ';'") == "expected ';'");
  CHECK(decisive_words("/src/probes/dot.c:1:2: error: expected ';'") == "/src/probes/dot.c:1:2: error: expected ';'");
}

TEST_CASE("messages: a killed compiler and a full disk are no verdict") {
  CHECK(shows_tool_fault(recorded("gcc-killed")));
  CHECK(shows_tool_fault(recorded("gcc-disk-full")));
  CHECK(kind_of_failure(recorded("msvc-lost-pdb-server"), Stage::compile, {}) == Failure::machine_fault);
}

TEST_CASE("messages: only a message about the input is a verdict") {
  const auto [output, kind] = GENERATE(table<std::string, Failure>({
      {"", Failure::machine_fault},
      {"gcc.exe: error: CreateProcess: No such file or directory", Failure::unexplained},
      {"probe.c:1:2: warning: unused\ncc: error: try again", Failure::unexplained},
      {"cc: error: -fpen needs ink", Failure::verdict},
      {"probe.c:3:1: internal compiler error: in expand_expr, at expr.cc:10", Failure::crash},
      {"probe.c:1:2: error: #error out of memory", Failure::verdict},
      {"/nix/store/0c1060-out of memory/a.h:1:1: error: expected ';'", Failure::verdict},
  }));
  INFO(output);
  CHECK(kind_of_failure(output, Stage::compile, {"cc", "-c", "-fpen"}) == kind);
}

TEST_CASE("messages: MSVC's codes are read in any language") {
  CHECK(classify_failure("probe.c(1): fatal error C1083: Datei kann nicht geöffnet werden", Stage::compile) ==
        Cause::missing_header);
  CHECK(classify_failure("probe.obj : error LNK2019: symbole externe non résolu", Stage::link) ==
        Cause::missing_symbol);
  CHECK(flag_complaints("cl : Befehlszeile warning D9002 : Option wird ignoriert.").size() == 1);
  CHECK(flag_complaints("cl : Befehlszeile warning D9025 : /O2 wird ersetzt.").empty());
}

TEST_CASE("messages: a flag answers only for the lines that it adds") {
  const std::string control = "ld: warning: search path 'old' not found\nlicence ends in 12 days\n";
  const std::string twice = "ld: warning: ignoring duplicate libraries: '-lm'";
  CHECK(added_messages(replace_all(control, "12", "11") + twice, control, {"-lm"}) == Words{twice});
  CHECK(weigh_added_message(twice, Stage::link) == MessageWeight::harmless);
  CHECK(weigh_added_message("ld: warning: -single_module is obsolete", Stage::link) == MessageWeight::complaint);
  CHECK(weigh_added_message("cc: Schalter unbekannt", Stage::compile) == MessageWeight::unclear);
}

TEST_CASE("messages: each of Apple's linkers is known by its banner") {
  CHECK(read_linker_identity("@(#)PROGRAM:ld  PROJECT:ld64-857.1") == "ld64 857.1");
  CHECK(read_linker_identity("@(#)PROGRAM:ld  PROJECT:dyld-1015.7") == "ld64 1015.7");
  CHECK(read_linker_identity("@(#)PROGRAM:ld PROJECT:ld-1053.12") == "ld64 1053.12");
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
