// The batching loop, and the batches built on it.
#include "checks/batch.hpp"
#include "frontends/cmake/batches/flag_batch.hpp"
#include "frontends/cmake/batches/source_batch.hpp"
#include "probe/questions/flag_questions.hpp"
#include "support/property.hpp"
#include "support/recorded_tools.hpp"

namespace buildprobe::test {
namespace {

Compiler recorded_compiler(const std::string& id = "gcc") {
  return {.program = {"/bin/cc"}, .id = id, .version = "12"};
}

/// Each member is a word of the source. It settles all members of a build that succeeds, and blames nobody.
struct WordBatch final : Batch {
  explicit WordBatch(Words given) : words(std::move(given)) {}

  std::optional<Check> combine(const Members& members) override {
    std::string code;
    for (const std::size_t member : members)
      code += words[member] + std::to_string(member) + "\n";
    return compile_check(recorded_compiler(), {.code = code});
  }
  Blame judge(const Members& members, const BuildResult& result) override {
    judged_a_broken_tool = judged_a_broken_tool || result.broke();
    return {.settled = result.ok() ? members : Members{}};
  }

  Words words;
  bool judged_a_broken_tool = false;
};

std::vector<const Check*> pointers_to(const std::vector<Check>& checks) {
  std::vector<const Check*> pointers;
  pointers.reserve(checks.size());
  for (const Check& check : checks)
    pointers.push_back(&check);
  return pointers;
}

/// "yes", "no", or "?" for one that is left to be built alone.
Words verdicts(const Answers& answers) {
  Words words;
  for (const std::optional<Answer>& answer : answers) {
    if (answer)
      words.emplace_back(answer->builds ? "yes" : "no");
    else
      words.emplace_back("?");
  }
  return words;
}

Check source_check(const std::string& body, const Words& flags = {}) {
  return link_check(recorded_compiler(), flags, "#include <a.h>\nint main(void) { " + body + " }\n", {});
}

} // namespace

TEST_CASE("batch: halving leaves exactly the members that fail or crash") {
  check_property(
      [] {
        const auto words = *rc::gen::resize(
            20, rc::gen::container<Words>(rc::gen::element<std::string>("good", "good", "wrong", "fatal")));
        RecordedTools tools;
        tools.reply("fatal", "gcc-killed");
        tools.reply("wrong", "gcc-syntax-error");
        Invoker invoker(tools, {});
        WordBatch batch(words);
        Members guilty = all_members(words.size());
        std::erase_if(guilty, [&](std::size_t member) { return words[member] == "good"; });
        RC_ASSERT(settle_together(invoker, batch, all_members(words.size()), {.smallest = 1}) == guilty);
        RC_ASSERT(!batch.judged_a_broken_tool);
      },
      30);
}

TEST_CASE("batch: a time-out is not waited for again, and limits hold") {
  RecordedTools tools;
  tools.hang_on("slow");
  tools.reply("wrong", "gcc-syntax-error");
  Invoker invoker(tools, {});
  const auto [word, limits, builds] =
      GENERATE(table<std::string, BatchLimits, std::size_t>({{"slow", {}, 1},
                                                             {"wrong", {.halves = false}, 1},
                                                             {"wrong", {.most_attempts = 2}, 2},
                                                             {"wrong", {.smallest = 4}, 3},
                                                             {"wrong", {}, 7}}));
  WordBatch batch(Words(8, word));
  CHECK(settle_together(invoker, batch, all_members(8), limits) == all_members(8));
  CHECK(tools.runs().size() == builds);
}

TEST_CASE("batch: an unknown flag is taken out, and the rest are asked again together") {
  const auto [id, status] = GENERATE(table<std::string, int>({{"gcc", 1}, {"clang", 0}}));
  RecordedTools tools;
  tools.reply("bogus", "gcc-unknown-flag");
  tools.reply("-Wmade-up", id + "-unknown-warning", status);
  Invoker invoker(tools, {});
  const Toolchain toolchain{.compilers = {{Language::c, recorded_compiler(id)}}};
  const Catalog catalog;
  Questions questions;
  for (const char* text : {"flag:-Wshadow", "flag:-Wmade-up", "flag:-Wvla"})
    questions.push_back(parse_question(text, catalog));
  const Results results = answer_flags({invoker, toolchain, catalog}, questions);
  CHECK(results.at("flag:-Wshadow").builds == Builds::yes);
  CHECK(results.at("flag:-Wvla").builds == Builds::yes);
  CHECK(results.at("flag:-Wmade-up").cause == Cause::unknown_flag);
  // Only the made-up control comes after it.
  const std::string last = join(tools.runs().at(tools.runs().size() - 2).command.words, " ");
  CHECK_THAT(last, ContainsSubstring("-Wshadow -Wvla probe.o"));
}

TEST_CASE("batch: CMake's flag checks only ever get a yes from a batch") {
  RecordedTools tools;
  tools.reply("-Wreorder", "gcc-flag-for-cxx", 0);
  Invoker invoker(tools, {});
  std::vector<Check> checks;
  for (const char* flag : {"-Wshadow", "-Wreorder", "-Wvla"})
    checks.push_back(link_check(recorded_compiler(), {flag}, "int main(void) { return 0; }\n", {}));
  CHECK(verdicts(cmake::answer_flags_together(invoker, pointers_to(checks))) == Words{"yes", "?", "yes"});
}

TEST_CASE("batch: a source fails in a batch only for a name that its prelude lacks") {
  RecordedTools tools;
  tools.reply("ABSENT", GENERATE("gcc-batch-errors", "clang-batch-errors"));
  Invoker invoker(tools, {});
  const std::vector<Check> checks{source_check("return 0;"), source_check("return ABSENT;"), source_check("int x = ;"),
                                  source_check("return 1;")};
  CHECK(verdicts(cmake::answer_sources_together(invoker, pointers_to(checks))) == Words{"yes", "no", "?", "yes"});
  CHECK(tools.runs().size() == 3);
}

TEST_CASE("batch: no source passes on a neighbour's use of a header's function") {
  RecordedTools tools;
  // The prelude alone leaves the function unused.
  tools.reply("#endif\n#line 1 \"batch\"", "gcc-unused-function");
  Invoker invoker(tools, {});
  const auto answers_with = [&](const Words& flags) {
    const std::vector<Check> checks{source_check("return helper();", flags), source_check("return 0;", flags)};
    return verdicts(cmake::answer_sources_together(invoker, pointers_to(checks)));
  };
  CHECK(answers_with({"-I/project", "-Wall", "-Werror"}) == Words{"?", "?"});
  CHECK(answers_with({"-I/project", "-Wall"}) == Words{"yes", "yes"});
}

} // namespace buildprobe::test
