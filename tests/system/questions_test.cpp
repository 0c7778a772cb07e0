// True answers from native toolchains, whatever the user's flags.
#include "support/sandbox.hpp"

using namespace buildprobe;
using namespace buildprobe::test;

namespace {

/// "yes no ..." for the questions in order; each answer has its value or cause in brackets.
std::string answers_to(const Sandbox& box, const std::string& setup, const Words& questions) {
  std::string command = setup + " buildprobe check --json";
  for (const std::string& question : questions)
    command += " '" + question + "'";
  const Json probes = box.sh(command).json()["probes"];
  Words answers;
  for (const std::string& question : questions) {
    const Json& result = probes[question];
    const auto* number = std::get_if<long long>(&result["value"].value);
    const std::string detail = number != nullptr ? std::to_string(*number) : result["cause"].text();
    answers.push_back(result["builds"].text() + (detail.empty() ? "" : "(" + detail + ")"));
  }
  return join(answers, " ");
}

} // namespace

TEST_CASE("each kind of question has its yes and its no", "[quick]") {
  const std::string cc = GENERATE("CC=gcc", "CC=clang-14");
  const Sandbox box;
  CHECK(answers_to(box, cc, {"header:stdio.h", "header:absent.h"}) == "yes no(missing-header)");
  CHECK(answers_to(box, cc, {"function:chmod", "function:chflags", "function:absent"}) ==
        "yes no(missing-symbol) no(missing-symbol)");
  CHECK(answers_to(box, cc,
                   {"symbol:EOF@stdio.h", "symbol:puts@stdio.h", "symbol:strlen@stdio.h", "symbol:x@absent.h"}) ==
        "yes yes no(missing-symbol) no(missing-header)");
  CHECK(answers_to(box, cc, {"sizeof:short", "sizeof:char[300]", "sizeof:int64_t@stdint.h", "sizeof:struct absent"}) ==
        "yes(2) yes(300) yes(8) no(missing-symbol)");
  CHECK(answers_to(box, cc, {"library:m@cos", "library:m@absent", "library:absent"}) ==
        "yes no(missing-symbol) no(missing-library)");
  CHECK(answers_to(box, cc,
                   {"flag:-Wshadow", "flag:-Wno-shadow", "flag:-Wno-made-up", "flag:-fmade-up", "cxxflag:-fno-rtti"}) ==
        "yes yes no(unknown-flag) no(unknown-flag) yes");
  CHECK(answers_to(box, cc, {"ldflag:-Wl,-z,now", "ldflag:-Wl,-z,made-up"}) == "yes no(ignored-flag)");
}

TEST_CASE("a symbol may be an enumerator, but must link if it has an address", "[quick]") {
  const Sandbox box;
  box.write("my include/api.h",
            "enum { api_red };\nint api_missing(void);\nstatic inline int api_inline(void) { return 0; }\n");
  CHECK(answers_to(box, "CC=gcc CFLAGS=\"-I'my include'\"",
                   {"symbol:api_red@api.h", "symbol:api_missing@api.h", "symbol:api_inline@api.h"}) ==
        "yes no(missing-symbol) yes");
}

TEST_CASE("answers do not move with the user's flags") {
  const std::string cc = GENERATE("gcc", "clang-14");
  const std::string flags =
      GENERATE("-O3 -flto", "-Wall -Wextra -Werror -pedantic-errors -std=c89", "-static", "-fsanitize=address");
  CAPTURE(cc, flags);
  const Sandbox box;
  const std::string linker = cc == "gcc" ? "" : " LDFLAGS=-fuse-ld=lld";
  CHECK(
      answers_to(box, "CC=" + cc + " CFLAGS='" + flags + "'" + linker,
                 {"function:memcpy", "function:made_up", "function:xdr_made_up", "function:crypt",
                  "symbol:getpid@unistd.h", "sizeof:long long", "flag:-Wshadow", "x86.sse4_2", "threads", "atomics"}) ==
      "yes no(missing-symbol) no(missing-symbol) no(missing-symbol) yes yes(8) yes yes yes yes");
}

TEST_CASE("flags that select declarations do apply", "[quick]") {
  const Sandbox box;
  CHECK(answers_to(box, "CC=gcc", {"symbol:memrchr@string.h"}) == "no(missing-symbol)");
  CHECK(answers_to(box, "CC=gcc CPPFLAGS=-D_GNU_SOURCE", {"symbol:memrchr@string.h"}) == "yes");
}

TEST_CASE("flags that hide faults do not turn a no into a yes", "[quick]") {
  const Sandbox box;
  box.write("quiet", "#!/bin/sh\nexec clang-14 -Wno-unknown-warning-option \"$@\"\n");
  CHECK(answers_to(box, "CC=clang-14 CFLAGS='-w -Qunused-arguments'",
                   {"flag:-Wmade-up", "flag:-L/usr", "flag:-Wcomma"}) == "no(unknown-flag) no(ignored-flag) yes");
  CHECK(answers_to(box, "CC=./quiet", {"flag:-Wmade-up"}) == "no(unknown-flag)");
  CHECK(answers_to(box, "CC=gcc LDFLAGS=-Wl,--unresolved-symbols=ignore-all", {"function:made_up"}) ==
        "no(missing-symbol)");
}

TEST_CASE("a flag is judged alike when the user passes it too, or reshapes messages", "[quick]") {
  const Sandbox box;
  CHECK(answers_to(box, "CC=gcc LDFLAGS=-Wl,-z,made-up", {"ldflag:-Wl,-z,made-up", "ldflag:-Wl,-z,now"}) ==
        "no(ignored-flag) yes");
  CHECK(answers_to(box, "CC=clang-14 CFLAGS=-Wlogical-op", {"flag:-Wlogical-op"}) == "no(unknown-flag)");
  CHECK(answers_to(box, "CC=gcc CFLAGS='-v -fdiagnostics-format=json'", {"flag:-Wno-made-up", "header:absent.h"}) ==
        "no(unknown-flag) no(missing-header)");
}

TEST_CASE("an unknown compiler's silence about a flag is no yes", "[quick]") {
  const Sandbox box;
  box.write("cc", "#!/bin/sh\nexec gcc -D__PCC__ \"$@\"\n");
  CHECK(answers_to(box, "CC=./cc", {"flag:-Wno-made-up", "flag:-Wall", "flag:-fmade-up"}) ==
        "unknown yes no(unknown-flag)");
}

TEST_CASE("an instruction-set flag must enable what it names", "[quick]") {
  const Sandbox box;
  box.write("cc", "#!/bin/sh\nexec gcc \"$@\" -mno-avx512f\n");
  CHECK(answers_to(box, "CC=./cc", {"flag:-mavx512f", "flag:-mavx2", "x86.avx512f", "x86.sse4_2"}) ==
        "no(ignored-flag) yes no(ignored-flag) yes");
  CHECK(answers_to(box, "CC=gcc CFLAGS=-mavx2", {"flag:-mavx2", "flag:-fsanitize=address"}) == "yes yes");
}

TEST_CASE("a stray flag is named and fails nothing", "[quick]") {
  const Sandbox box;
  const auto result = box.sh("CC=clang-14 CXXFLAGS='-O2 -Wno-error=restrict -Wno-unused-command-line-argument' "
                             "buildprobe check --json cxxflag:-mavx512f cxxflag:-Werror");
  CHECK(result.exited(0));
  CHECK(result.satisfies(
      R"([.findings[] | [.code, .culprits, .fix_tested]] == [["stray-flag", ["-Wno-error=restrict"], true]])"));
}

TEST_CASE("an old assembler costs only the instructions that it lacks") {
  const Sandbox box;
  box.write("old/as", "#!/bin/sh\nexec /usr/bin/as -march=+noavx_vnni \"$@\"\n");
  CHECK(answers_to(box, "CC='gcc -Bold/'", {"x86.avx_vnni", "x86.sse4_2", "x86.ssse3"}) ==
        "no(assembler-rejects) yes yes");
}

TEST_CASE("building and running are two answers") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  const std::string old = "buildprobe check --cc gcc --runner 'qemu-x86_64 -cpu Nehalem' ";
  const auto result = box.sh(old + "--json x86.avx2 x86.sse4_2");
  CHECK(result.exited(0));
  CHECK(result.satisfies(
      R"([.probes["x86.avx2", "x86.sse4_2"] | .builds, .runs, .cause] == ["yes", "no", "cpu-lacks-feature", "yes", "yes", null])"));
  CHECK(box.sh(old + "'runs(x86.avx2)'").exited(1));
  // Under this flag SSE4.2 is encoded as AVX, which must not be held against it.
  CHECK(box.sh(old + "--cflags -march=haswell 'runs(x86.sse4_2)'").exited(0));
}

TEST_CASE("a runner that starts nothing is not a CPU that lacks a feature", "[quick]") {
  const Sandbox box;
  for (const std::string runner : {"false", "true"}) {
    const auto result = box.sh("buildprobe check --json --cc gcc --runner " + runner + " 'runs(x86.sse2)'");
    CHECK(result.exited(4));
    CHECK(result.satisfies(R"(.probes[] | .builds == "yes" and .runs == "unknown" and .cause == "cannot-execute")"));
  }
  const auto absent = box.sh("buildprobe check --cc gcc --runner absent-emulator x86.sse2");
  CHECK(absent.exited(3));
  CHECK_THAT(absent.err, ContainsSubstring("absent-emulator"));
}

TEST_CASE("a library that the loader cannot find is no wrong result", "[quick]") {
  const Sandbox box;
  box.write("p.toml", "format = 1\n[probe.far]\nstage = 'run'\nlibraries = ['far']\ncode = 'int far(void); int "
                      "main(void) { return far(); }'\n");
  const auto result = box.sh("echo 'int far(void) { return 0; }' | gcc -shared -x c - -o libfar.so\n"
                             "LDFLAGS=-L. buildprobe check --json --cc gcc --probes p.toml far");
  CHECK(result.satisfies(R"(.probes.far | .builds == "yes" and .runs == "unknown" and .cause == "loader-fails")"));
}

TEST_CASE("the first candidate that builds is kept", "[quick]") {
  const Sandbox box;
  box.write("p.toml", "format = 1\n[probe.pick]\ncandidates = [['-fmade-up'], ['-Wmade-up'], ['-DB=0'], "
                      "['-DB=1']]\ncode = 'int main(void) { return B; }'\n");
  CHECK(box.sh("buildprobe check --json --cc clang-14 --probes p.toml pick")
            .satisfies(R"(.probes.pick.flags == ["-DB=0"])"));
}

TEST_CASE("a payload that fails only under the user's warnings names them", "[quick]") {
  const Sandbox box;
  box.write("inc/zero.h", "#define ZERO 0\n");
  box.write("p.toml",
            "format = 1\n[probe.lax]\ncode = '''\n#include <zero.h>\nint main(void) { int unused; return ZERO; }'''\n");
  const auto result =
      box.sh("CFLAGS='-O1 -Wall -g -Iinc -Werror' buildprobe check --json --cc gcc --probes p.toml lax");
  CHECK(result.satisfies(
      R"(.probes.lax.cause == "user-flags" and .findings[0].culprits == ["-Wall", "-Werror"] and .findings[0].fix_tested)"));
}

TEST_CASE("driver queries give values, and say when they mislead") {
  NEEDS_TOOLS("clang-19", "musl-gcc");
  const Sandbox box;
  const std::string ask = "buildprobe check --json driver.print_multiarch --cc ";
  CHECK(box.sh(ask + "gcc").satisfies(R"(.probes[].value == "x86_64-linux-gnu" and .findings == [])"));
  CHECK(box.sh(ask + "clang-19").satisfies(R"(.probes[].cause == "unknown-flag")"));
  CHECK(box.sh(ask + "musl-gcc").satisfies(R"(.findings[0].code == "multiarch-mismatch")"));
}

TEST_CASE("OpenMP without its runtime does not build") {
  NEEDS_TOOLS("clang-19");
  CHECK(answers_to(Sandbox(), "CC=clang-19", {"openmp"}) == "no(missing-header)");
}
