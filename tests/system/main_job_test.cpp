// Identification, the sanity check, and the command line of `run`, `check` and `list`.
#include "support/sandbox.hpp"

using namespace buildprobe;
using namespace buildprobe::test;

TEST_CASE("a compiler is known by what it reports, not by its name") {
  NEEDS_TOOLS("ccache");
  const Sandbox box;
  box.write("my tools/gcc", "#!/bin/sh\nexec clang-14 \"$@\"\n");
  box.write("my tools/anonymous", "#!/bin/sh\nexec gcc -D__PCC__ \"$@\"\n");
  CHECK(box.sh("buildprobe check --json --cc 'my tools/gcc' header:stdio.h")
            .satisfies(R"(.compilers.c | .id == "clang" and (.version | startswith("14.")))"));
  CHECK(
      box.sh("CCACHE_DIR=$PWD/c CC='ccache gcc --sysroot=/' buildprobe check --json header:stdio.h cxxflag:-fno-rtti")
          .satisfies(
              R"(.compilers.c.id == "gcc" and .compilers.cxx.id == "gcc" and .target == (.target + {arch: "x86_64", os: "linux", endian: "little"}))"));
  CHECK(box.sh("buildprobe check --json --cc 'my tools/anonymous' sizeof:int")
            .satisfies(R"(.compilers.c.id == "cc" and .probes[].value == 4)"));
  CHECK_THAT(box.sh("echo format=1 >buildprobe.toml; buildprobe run --cc gcc").out,
             ContainsSubstring("glibc") && ContainsSubstring("libstdc++, linker bfd"));
}

TEST_CASE("the other compiler is needed only if a question needs it", "[quick]") {
  const Sandbox box;
  box.write("lonely", "#!/bin/sh\nexec gcc \"$@\"\n");
  CHECK(box.sh("buildprobe check --cc ./lonely header:stdio.h").exited(0));
  const auto result = box.sh("buildprobe check --cc ./lonely cxxflag:-Wall");
  CHECK(result.exited(3));
  CHECK_THAT(result.err, ContainsSubstring("--cxx"));
}

TEST_CASE("a broken toolchain names its flags and writes no build inputs", "[quick]") {
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h'\n");
  const auto result = box.sh("CC=gcc CFLAGS='-O2 -fmade-up -g -fother' buildprobe run --json");
  CHECK(result.exited(3));
  CHECK(result.satisfies(R"([.findings[].culprits[]] | sort == ["-fmade-up", "-fother"])"));
  CHECK_THAT(result.err, ContainsSubstring("-fmade-up"));
  CHECK_FALSE(box.exists("buildprobe-out/cache.cmake"));
  CHECK(box.sh("CC=gcc LDFLAGS=-lmade-up buildprobe check --json header:stdio.h")
            .satisfies(R"(.probes[].builds == "error")"));
}

TEST_CASE("a target without its C library is not taken for this machine", "[quick]") {
  CHECK(Sandbox()
            .sh("buildprobe check --json --compile-only --cc 'clang-14 --target=mips64-linux-gnuabi64' x86.sse2")
            .satisfies(
                R"(.target.arch == "mips64" and .target.endian == "big" and .probes[].cause == "other-architecture")"));
}

TEST_CASE("building for another target is not offered as a fix", "[quick]") {
  const auto result =
      Sandbox().sh("buildprobe check --json --cc 'clang-14 --target=mips64-linux-gnuabi64' header:stdio.h");
  CHECK(result.satisfies(
      R"(.findings[0] | .culprits == ["--target=mips64-linux-gnuabi64"] and (.fix | test("install")) and (.fix_tested | not))"));
}

TEST_CASE("a stray flag under -Werror stops a run, but not a question", "[quick]") {
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h'\n");
  const std::string setup = "CC=clang-14 CFLAGS='-Werror -O2 -Wmade-up' buildprobe ";
  const auto checked = box.sh(setup + "check --json header:stdio.h");
  CHECK(checked.exited(0));
  CHECK(checked.satisfies(R"(.findings[0].culprits == ["-Werror", "-Wmade-up"])"));
  CHECK(box.sh(setup + "run").exited(3));
}

TEST_CASE("a run asks only what it needs, and leaves unchanged and foreign files alone", "[quick]") {
  const Sandbox box;
  box.write(
      "buildprobe.toml",
      "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h and threads'\n[option.USE_X]\nwhen = 'header:absent.h'\n");
  CHECK(box.sh("buildprobe run --json --cc gcc -o out")
            .satisfies(R"(.probes | keys == ["header:absent.h", "header:stdio.h", "threads"])"));
  CHECK(box.sh("stamps() { stat -c '%n %i %y' out/*; }; stamps >before; test $(wc -l <before) = 5\n"
               "buildprobe run --cc gcc -o out; stamps | cmp before -")
            .exited(0));
  CHECK(box.sh("buildprobe run --cc gcc -o out --set USE_X=on").exited(1));
  CHECK(box.sh("stat -c '%n %i %y' out/* | grep -v probes.log | grep -vxFf before").exited(1));
  box.write("theirs/config.h", "#define MINE 1\n");
  CHECK(box.sh("buildprobe run --cc gcc -o theirs").exited(3));
  CHECK(box.read("theirs/config.h") == "#define MINE 1\n");
  CHECK_FALSE(box.exists("theirs/cache.cmake"));
}

TEST_CASE("bad usage is named, with a suggestion", "[quick]") {
  const Sandbox box;
  const auto [command, words] = GENERATE(table<std::string, std::string>({{"chek", "did you mean 'check'"},
                                                                          {"check x86.avx521f", "x86.avx512f"},
                                                                          {"check heder:x.h", "'header'"},
                                                                          {"check --cflag=-O2 openmp", "--cflags"},
                                                                          {"check -j 0 openmp", "-j"},
                                                                          {"check --timeout soon openmp", "--timeout"},
                                                                          {"check 'function:a b'", "function:accept4"},
                                                                          {"check", "needs a question"},
                                                                          {"check avx2", "'x86.avx2'"},
                                                                          {"check library:-lm", "library:m@cos"},
                                                                          {"cmake -S .", "after `--`"},
                                                                          {"run --set USE_OPENMP=maybe", "NAME=on"},
                                                                          {"list probs", "'probes'"}}));
  const auto result = box.sh("buildprobe " + command);
  CHECK(result.exited(2));
  CHECK_THAT(result.err, ContainsSubstring(words));
}

TEST_CASE("help, version and list tell what is there", "[quick]") {
  const Sandbox box;
  CHECK(box.sh("for command in $(buildprobe --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); do\n"
               "  buildprobe $command --help | grep -q '^Examples:'; echo $command; done | grep -c . | grep -qvx 0")
            .exited(0));
  CHECK_THAT(box.sh("buildprobe --version").out, StartsWith("buildprobe " BUILDPROBE_VERSION));
  CHECK(
      box.sh("buildprobe list --json")
          .satisfies(
              R"(.probes.openmp.stage == "run" and .profiles.default != null and (.baselines["x86-64-v3"].features | index("x86.sse4_2") != null))"));
}

TEST_CASE("colour and progress appear on a terminal only", "[quick]") {
  NEEDS_TOOLS("script");
  const Sandbox box;
  const std::string on_terminal = "TERM=xterm script -qec 'buildprobe check --cc gcc header:stdio.h' /dev/null";
  CHECK_THAT(box.sh("NO_COLOR= " + on_terminal).out, ContainsSubstring("\x1b[32myes") && ContainsSubstring("[1/1]"));
  CHECK_THAT(box.sh("NO_COLOR=1 " + on_terminal).out, !ContainsSubstring("\x1b"));
  const auto piped = box.sh("buildprobe check --cc gcc header:stdio.h");
  CHECK(piped.out + piped.err == "header:stdio.h  yes\n");
}

TEST_CASE("a misspelt architecture is refused, and a variable without a value is shown", "[quick]") {
  const Sandbox box;
  box.write("p.toml", "format = 1\n[probe.p]\narch = ['amd64']\ncode = 'int x;'\n");
  CHECK_THAT(box.sh("buildprobe list --probes p.toml").err, ContainsSubstring("p.toml:3: unknown arch 'amd64'"));
  box.write("buildprobe.toml", "format = 1\n[variable.WIDE]\nvalue_of = 'sizeof:int64_t'\n");
  CHECK_THAT(box.sh("buildprobe run --cc gcc").out, ContainsSubstring("variables without a value: WIDE"));
}

TEST_CASE("a file from an earlier --emit follows later runs, and seeds reach configure") {
  NEEDS_TOOLS("autoconf");
  const Sandbox box;
  box.write("buildprobe.toml",
            "format = 1\n[option.USE_IO]\nwhen = 'header:stdio.h'\n[seed.ac_cv_func_puts]\nwhen = 'library:c@puts'\n");
  box.write("configure.ac",
            "AC_INIT([p], [1])\nAC_PROG_CC\nAC_CHECK_FUNCS([puts])\necho \"io=$USE_IO $ac_cv_func_puts\"\nAC_OUTPUT\n");
  const auto result = box.sh("buildprobe run --cc gcc --emit autoconf; buildprobe run --cc gcc --set USE_IO=off\n"
                             "autoconf; CONFIG_SITE=$PWD/buildprobe-out/config.site ./configure");
  CHECK_THAT(result.out, ContainsSubstring("puts... (cached) yes") && ContainsSubstring("io=0 yes"));
}
