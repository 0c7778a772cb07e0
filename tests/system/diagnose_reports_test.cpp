#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

void write_reporting_profile(const Sandbox& box) {
  box.write("buildprobe.toml", R"(format = 1
[probe.fancy]
code = """
#ifndef FANCY
#error <script>document.title='owned'</script> is not fancy
#endif
int main(void) { return 0; }
"""
[option.USE_FANCY]
when = "fancy"
[option.USE_MORE]
needs = ["USE_FANCY"]
[option.USE_STDIO]
when = "header:stdio.h"
)");
}

TEST_CASE("explain walks from an option to the compiler's words, and diff says what was lost", "[quick]") {
  const Sandbox box;
  write_reporting_profile(box);
  REQUIRE(box.sh("buildprobe run --cc gcc --cflags -DFANCY -o before; buildprobe run --cc gcc -o after").exited(0));
  const auto why = box.sh("buildprobe explain USE_MORE -o after");
  CHECK(glob_matches("USE_MORE is off*USE_FANCY is off*buildprobe.toml:*fancy: does not build*$ *gcc*is not fancy*",
                     why.out));
  CHECK(box.sh("buildprobe explain --json USE_MORE -o after").satisfies(R"((.probes | keys) == ["fancy"])"));
  const auto misspelt = box.sh("buildprobe explain USE_FANCI -o after");
  CHECK(misspelt.exited(2));
  CHECK_THAT(misspelt.err, ContainsSubstring("did you mean 'USE_FANCY'"));

  CHECK(box.sh("buildprobe diff before before/profile.toml").exited(0));
  const auto lost = box.sh("buildprobe diff --json before after");
  CHECK(lost.exited(1));
  CHECK(lost.satisfies(R"([.differences[] | select(.change == "lost") | .name] == ["USE_FANCY", "USE_MORE", "fancy"] and
                          any(.differences[]; .name == "fancy" and (.because[0] | contains("is not fancy"))))"));
  CHECK(glob_matches("toolchain*-DFANCY*gained*USE_FANCY: off -> on*", box.sh("buildprobe diff after before").out));
  CHECK(box.sh("buildprobe diff before absent").exited(2));
}

TEST_CASE("the HTML report shows in a browser, keeps text as text, and records no other variables") {
  NEEDS_TOOLS("chromium");
  const Sandbox box;
  write_reporting_profile(box);
  REQUIRE(box.sh("CPATH=/opt/seen MY_TOKEN=hunter2 buildprobe run --cc gcc --emit html -o out").exited(0));
  const std::string page = box.read("out/report.html");
  CHECK(contains(page, "/opt/seen"));
  CHECK_FALSE(contains_any(page, {"hunter2", "MY_TOKEN", "<script", "src=", "href=", "url("}));
  const auto shown =
      box.sh(R"(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
      --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/browser" \
      $([ $UID != 0 ] || echo --no-sandbox) --dump-dom "file://$PWD/out/report.html")");
  REQUIRE(shown.exited(0));
  CHECK(glob_matches("*<title>buildprobe: *<h2>Findings*<h2>Builds and runs*<h2>Decisions*"
                     "<details><summary><code>USE_FANCY*<details open*<pre>*&lt;script&gt;*is not fancy*",
                     shown.out));
}

} // namespace
} // namespace buildprobe::test
