// A batch gives the answers that its questions give alone.
#include "base/quote.hpp"
#include "support/property.hpp"
#include "support/sandbox.hpp"

using namespace buildprobe;
using namespace buildprobe::test;

namespace {

/// Questions that could answer, hide or break one another.
Words entangled_questions() {
  return {"header:first.h",
          "header:second.h",
          "header:broken.h",
          "header:absent.h",
          "header:needy.h",
          "header:stdio.h",
          "header:sys/absent.h",
          "header:limits.h",
          "symbol:puts@stdio.h",
          "symbol:fork@unistd.h",
          "symbol:given@gives.h",
          "symbol:given@wants.h",
          "symbol:first_value@first.h",
          "symbol:first_missing@first.h",
          "symbol:FIRST_MACRO@first.h",
          "symbol:first_red@first.h",
          "symbol:first_t@first.h",
          "symbol:first_renamed@first.h",
          "symbol:nothing@first.h",
          "symbol:while@first.h",
          "symbol:second@second.h",
          "symbol:x@broken.h",
          "symbol:x@absent.h",
          "sizeof:first_t@first.h",
          "sizeof:absent_t*@first.h",
          "sizeof:struct hidden@first.h",
          "sizeof:union hidden@first.h",
          "sizeof:int int@first.h",
          "sizeof:first_t",
          "sizeof:long",
          "function:fork",
          "function:cos",
          "function:chflags",
          "function:absent",
          "function:errno",
          "function:if",
          "library:m@cos",
          "flag:-Wmade-up",
          "flag:-Wshadow",
          "flag:-Wno-unknown-warning-option",
          "flag:-Wno-made-up",
          "flag:-Wno-shadow",
          "flag:-w",
          "flag:-Wall",
          "flag:-Wformat-security",
          "flag:-Wreorder",
          "flag:-Wformat=9",
          "flag:-Wformat=2",
          "flag:-Werror",
          "flag:-mavx2",
          "flag:-maltivec",
          "flag:-fPIC"};
}

} // namespace

TEST_CASE("random batches agree with one question at a time") {
  const std::string cc = GENERATE("gcc", "clang-14");
  const Sandbox box;
  box.write("inc/first.h", "typedef int first_t;\n#define FIRST_MACRO\nenum { first_red };\nstatic int "
                           "first_value;\nint first_missing(void);\n"
                           "int first_renamed(void) __asm__(\"other_name\");\nstruct hidden;\n");
  box.write("inc/second.h", "first_t second(void);\n");
  box.write("inc/needy.h", "#include <absent.h>\n");
  box.write("inc/gives.h", "int puts(const char *);\nint given(void) { return puts(\"\"); }\n");
  box.write("inc/wants.h", "int given(void);\n");
  box.write("inc/broken.h", "int x;\nstruct open {\n");
  const std::string ask = "CFLAGS=-Iinc buildprobe check --json --cc " + cc + " ";
  const Words pool = entangled_questions();
  const Json alone = box.sh(ask + "--no-batch --no-cache " + quote_command(pool)).json()["probes"];
  REQUIRE(alone.object().size() == pool.size());
  CHECK(alone["header:second.h"]["builds"].text() == "no");
  CHECK(alone["function:cos"]["builds"].text() == "no");
  CHECK(box.sh(ask + "symbol:given@gives.h symbol:given@wants.h").satisfies(R"([.probes[].builds] == ["yes", "no"])"));
  CHECK(box.sh(ask + "symbol:puts@stdio.h symbol:given@wants.h").satisfies(R"([.probes[].builds] == ["no", "yes"])"));
  check_property(
      [&] {
        const auto batch = *rc::gen::container<Words>(30, rc::gen::resize(100, rc::gen::elementOf(pool)));
        const Json together = box.sh(ask + quote_command(batch)).json()["probes"];
        for (const std::string& question : batch)
          RC_ASSERT(question + json_text(together[question]) == question + json_text(alone[question]));
      },
      6);
}

TEST_CASE("batched instruction sets agree with each one alone") {
  const std::string cc = GENERATE("gcc", "clang-14");
  const Sandbox box;
  const std::string ask =
      "buildprobe check --json --cc " + cc + " x86.sse4_2 x86.avx2 x86.avx512_fp16 x86.amx_int8 x86.lzcnt";
  const auto together = box.sh(ask);
  CHECK(together.satisfies(R"(.probes["x86.avx2"].builds == "yes")"));
  CHECK(together.out == box.sh(ask + " --no-batch").out);
}

TEST_CASE("batching asks many questions with few commands", "[quick]") {
  const Sandbox box;
  const std::string count = "buildprobe check --cc gcc --no-cache --explain-misses "
                            "function:{fork,pipe,dup,open,close,read,write,absent} $batch 2>&1 | grep -c 'cache miss'";
  CHECK(box.sh("together=$(" + count + "); batch=--no-batch; test $((together + 10)) -le $(" + count + ")").exited(0));
}
