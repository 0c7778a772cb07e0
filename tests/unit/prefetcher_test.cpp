// What is prepared ahead or cached is used only while it is true.
#include "checks/prefetcher.hpp"
#include "frontends/cmake/batches/kinds.hpp"
#include "support/recorded_tools.hpp"
#include "support/test.hpp"

namespace buildprobe::test {
namespace {

struct Project {
  ScratchFolder folder;
  RecordedTools tools;
  Settings settings{.jobs = 2, .cache_folder = folder.path() / "cache"};
  Compiler compiler{.program = {"/bin/cc"}, .id = "gcc", .context = {path_text(fs::canonical(folder.path()))}};

  Project() { write_header("first"); }
  void write_header(const std::string& text) const { write_file(folder.path() / "include" / "a.h", text); }
  Check check(const std::string& value) const {
    return compile_check(
        compiler, {.flags = {"-Iinclude"}, .code = "#include <a.h>\nint main(void) { return " + value + "; }\n"});
  }
  std::vector<Check> three_checks() const { return {check("1"), check("2"), check("3")}; }
};

Answer::Source source_of(const std::optional<Answer>& answer) {
  REQUIRE(answer);
  return answer->source;
}

} // namespace

TEST_CASE_METHOD(Project, "prefetcher: expected checks share one build, and the next run needs none") {
  for (const Answer::Source source : {Answer::Source::batch, Answer::Source::cache}) {
    Invoker invoker(tools, settings);
    Prefetcher prefetcher(invoker, cmake::batch_kinds());
    if (source == Answer::Source::batch)
      prefetcher.expect(three_checks());
    for (const Check& asked : three_checks())
      CHECK(source_of(prefetcher.answer(asked)) == source);
    CHECK(tools.runs().size() == 1);
  }
}

TEST_CASE_METHOD(Project, "prefetcher: an answer that was prepared before a header changed is not used") {
  Invoker invoker(tools, settings);
  Prefetcher prefetcher(invoker, cmake::batch_kinds());
  prefetcher.expect(three_checks());
  REQUIRE(source_of(prefetcher.answer(check("1"))) == Answer::Source::batch);
  write_header("second");
  tools.reply("return 2", "gcc-syntax-error");
  prefetcher.refresh();
  const std::optional<Answer> answer = prefetcher.answer(check("2"));
  REQUIRE(answer);
  CHECK_FALSE(answer->builds);
}

TEST_CASE_METHOD(Project, "invoker: a refresh sees a header that comes with its folder") {
  Invoker invoker(tools, settings);
  build_check(invoker, compile_check(compiler, {.flags = {"-Iinclude"}, .code = "#include <new/b.h>\n"}));
  CHECK_FALSE(invoker.refresh());
  write_file(folder.path() / "include" / "new" / "b.h", "");
  CHECK(invoker.refresh());
}

TEST_CASE_METHOD(Project, "prefetcher: a wrong guess answers nothing else") {
  tools.reply("return 9", "gcc-syntax-error");
  Invoker invoker(tools, settings);
  Prefetcher prefetcher(invoker, cmake::batch_kinds());
  prefetcher.guess(check("1"), [&](std::size_t) { return std::vector{check("2"), check("3")}; });
  CHECK(source_of(prefetcher.answer(check("1"))) == Answer::Source::batch);
  CHECK(prefetcher.knows(check("2")));
  CHECK_FALSE(prefetcher.knows(check("9")));
  const std::optional<Answer> answer = prefetcher.answer(check("9"));
  REQUIRE(answer);
  CHECK_FALSE(answer->builds);
}

TEST_CASE_METHOD(Project, "prefetcher: a compiler that was killed gives no answer, and none is kept") {
  tools.reply("return 1", "gcc-killed");
  for (const std::size_t runs : {1U, 2U}) {
    Invoker invoker(tools, settings);
    CHECK_FALSE(Prefetcher(invoker, {}).answer(check("1")));
    CHECK(tools.runs().size() == runs);
  }
}

TEST_CASE_METHOD(Project, "invoker: a result is not stored if a header changed before the next refresh") {
  {
    Invoker invoker(tools, settings);
    build_check(invoker, check("1"));
    write_header("second");
  }
  write_header("first");
  for (int run = 0; run < 2; ++run) {
    Invoker invoker(tools, settings);
    build_check(invoker, check("1"));
    CHECK(tools.runs().size() == 2);
  }
}

TEST_CASE_METHOD(Project, "invoker: each compiler brings its own folder and environment") {
  Invoker invoker(tools, settings);
  for (const std::string name : {"one", "two", "one"}) {
    compiler.context = {"/project", Environment(Environment::Variables{{"CPATH", "/" + name}})};
    build_check(invoker, check("1"));
  }
  compiler.context.folder = "/other";
  build_check(invoker, check("1"));
  const std::vector<RecordedTools::Run> runs = tools.runs();
  REQUIRE(runs.size() == 3);
  CHECK(runs[0].command.inherited.get("CPATH") == "/one");
  CHECK(runs[1].command.inherited.get("CPATH") == "/two");
  CHECK(has_word(runs[1].command.words, "-I/project/include"));
  CHECK(has_word(runs[2].command.words, "-I/other/include"));
}

} // namespace buildprobe::test
