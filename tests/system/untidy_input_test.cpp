// Files as people save them, input past the limits, and what must not leak.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

std::string repeated_text(std::string_view text, int count) {
  std::string all;
  while (count-- > 0)
    all += text;
  return all;
}

Verdict refuses_profile(const Sandbox& box, const std::string& named, const std::string& cause) {
  const auto result = box.sh("buildprobe run --cc gcc --cxx g++ --profile p.toml");
  return {result.status == 2 && contains(result.err, named) && contains(result.err, cause) &&
              !box.exists("buildprobe-out"),
          result.exited(2).evidence};
}

} // namespace

TEST_CASE("a profile and its sources read the same however they were saved") {
  const Sandbox box;
  box.write("clean/p.toml",
            "format = 1 # caf\xC3\xA9\n[probe.say]\nlanguage = 'c'\nstage = 'run'\nsources = ['say \xC3\xA9.c']\n"
            "[variable.SAID]\nvalue_of = 'say'\n");
  box.write("clean/say \xC3\xA9.c", "#include <stdio.h>\nint main(void) { puts(\"d\xC3\xA9j\xC3\xA0\"); return 0; }\n");
  const std::string save =
      GENERATE(R"(sed '1s/^/\xef\xbb\xbf/; s/$/\r/')", R"(sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16)");
  const auto result =
      box.sh("d='my d\xC3\xB6"
             "cs (1)'; mkdir \"$d\"; sed '1s/^/\\xef\\xbb\\xbf/' clean/*.c >\"$d/say \xC3\xA9.c\"; <clean/p.toml " +
             save + R"sh( >"$d/p.toml"
    TMPDIR=$PWD/$d buildprobe run --cc gcc --cxx g++ --profile "$d/p.toml" -o "$d/out" --cache-dir "$d/cache" >&2
    . "$d/out/env.sh"; printf %s "$SAID")sh");
  CHECK(result.exited(0));
  CHECK(result.out == "d\xC3\xA9j\xC3\xA0");
}

TEST_CASE("a source in UTF-16 is refused, not taken for a no", "[quick]") {
  const Sandbox box;
  box.write("p.toml", "format = 1\n[probe.wide]\nsources = ['wide.c']\n");
  REQUIRE(box.sh("echo 'int main(void) { return 0; }' | iconv -t UTF-16 >wide.c").exited(0));
  CHECK(refuses_profile(box, "p.toml:3", "UTF-16"));
}

TEST_CASE("every usual spelling of on and off works in --set", "[quick]") {
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h'\n");
  const std::string run = "buildprobe run --json --cc gcc --cxx g++ --set USE_IO=";
  for (const std::string on : {"ON", "On", "true", "1"})
    CHECK(box.sh(run + on).satisfies(".options.USE_IO.value"));
  for (const std::string off : {"OFF", "False", "0"})
    CHECK(box.sh(run + off).satisfies(".options.USE_IO.value == false"));
  CHECK(box.sh(run + "maybe").exited(2));
}

TEST_CASE("input past a limit is refused by the file's name", "[quick]") {
  const Sandbox box;
  box.write("p.toml", "format = 2\n[future]\n");
  CHECK(refuses_profile(box, "p.toml:1", "format"));
  box.write("p.toml", "format = 1\n[option.A]\nwhen = '" + repeated_text("(not ", 100'000) + "'\n");
  CHECK(refuses_profile(box, "p.toml:3", "deep"));
  box.write("p.toml", "format = 1\nextends = " + repeated_text("[", 100'000));
  CHECK(refuses_profile(box, "p.toml:2", "depth"));
  box.write("p.toml", "format = 1\n[option.A]\nneeds = ['B']\n[option.B]\nneeds = ['A']\n");
  CHECK(refuses_profile(box, "p.toml:", "cycle"));
  box.write("p.toml", "format = 1\nextends = ['./p.toml']\n");
  CHECK(refuses_profile(box, "p.toml:2", "cycle"));

  box.write("p.toml", "format = 1\nextends = ['0.toml']\n");
  for (int depth = 0; depth < 40; ++depth)
    box.write(std::to_string(depth) + ".toml", "format = 1\nextends = ['" + std::to_string(depth + 1) + ".toml']\n");
  CHECK(refuses_profile(box, "30.toml:2", "deep"));

  std::string probes = "format = 1\n";
  for (int count = 0; count <= 10'000; ++count)
    probes += "[probe.p" + std::to_string(count) + "]\nlanguage = 'c'\nstage = 'compile'\ncode = 'int i;'\n";
  box.write("p.toml", probes);
  CHECK(refuses_profile(box, "p.toml", "10000"));
  fs::resize_file(box.path() / "p.toml", std::uintmax_t{1} << 32U);
  CHECK(refuses_profile(box, "p.toml", "limit"));
}

TEST_CASE("no secret from the environment reaches an output or the cache") {
  const Sandbox box;
  box.write("buildprobe.toml",
            "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h and threads and not header:absent.h'\n");
  box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p "
                              "C)\ninclude(CheckIncludeFile)\ncheck_include_file(stdio.h HAVE_IO)\n");
  CHECK(box.sh(R"sh(export CC=gcc CXX=g++
    for name in GITHUB_TOKEN AWS_SECRET_ACCESS_KEY CCACHE_REMOTE_STORAGE SCCACHE_REDIS_PASSWORD CMAKE_TOKEN GCC_TOKEN CONDA_TOKEN https_proxy; do
      export $name=hunter2-$name
    done
    buildprobe run --emit presets,meson,autoconf,powershell,html >run.txt 2>&1
    buildprobe run --json >run.json
    buildprobe explain USE_IO >explain.txt
    buildprobe bundle >bundle.txt 2>&1
    buildprobe cmake -- -S . -B b >cmake.txt 2>&1
    grep -rq stdio.h buildprobe-out; test -n "$(ls "$BUILDPROBE_CACHE_DIR")"
    fails grep -rl hunter2 . "$BUILDPROBE_CACHE_DIR")sh")
            .exited(0));
}

TEST_CASE("nothing that a probe, a compiler, a log or a file name holds controls the terminal") {
  const Sandbox box;
  box.write("buildprobe.toml", R"toml(format = 1
[probe.says]
summary = "\u001b]0;summary\u0007"
language = "c"
stage = "run"
code = "#include <stdio.h>\nint main(void) { puts(\"\\033]0;value\\007\"); return 0; }"
[probe.refuses]
language = "c"
stage = "compile"
code = "#error \u001b[2J\u0008"
[variable.SAID]
value_of = "says"
[option.USE_IT]
when = "refuses"
)toml");
  const auto result = box.sh(R"sh(export CC=gcc CXX=g++; exec 2>&1; set +e; name=$'\e[2J\a'
    buildprobe run -o "out$name"
    for what in SAID USE_IT says refuses; do buildprobe explain $what -o "out$name"; done
    buildprobe check --probes buildprobe.toml says refuses "header:$name"
    buildprobe list probes --probes buildprobe.toml
    buildprobe run --profile "$name.toml"
    buildprobe check --cflags "-f$name" header:stdio.h
    printf 'a.c:1:1: fatal error: \b\a.h: No such file or directory\n' >"$name.log"; buildprobe doctor --log "$name.log"
    buildprobe audit "$name.log"; buildprobe diff "out$name" "$name"; buildprobe "$name")sh");
  CHECK_THAT(result.out, ContainsSubstring("\\x1b]0;value\\x07"));
  for (const auto line : split_lines(result.out))
    if (contains_any(line, {"\x1b", "\a", "\b"}))
      FAIL_CHECK("a control character in: " << line);
}

} // namespace buildprobe::test
