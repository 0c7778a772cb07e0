// From kernel results to backends, OpenMP's health, and the user's own kernels.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

constexpr std::string_view one_kernel_profile = R"(format = 1
[backend.GUARDED]
needs = ["kernel.sgemm.avx2"]
dispatch = true
[backend.UNGUARDED]
needs = ["kernel.sgemm.avx2"]
)";

constexpr std::string_view openmp_profile = R"(format = 1
[option.USE_OPENMP]
when = "openmp and kernel.spconv.openmp"
)";

std::string emulated(const std::string& cpu) { return " --runner 'qemu-x86_64 -cpu " + cpu + "'"; }

} // namespace

TEST_CASE("the builder's CPU changes what is verified, and decides only under the native baseline") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  box.write("buildprobe.toml", one_kernel_profile);
  const std::string run = "buildprobe run --json --cc gcc";
  CHECK(box.sh(run + " -o new" + emulated("Haswell"))
            .satisfies(R"((.backends.GUARDED | .value and .verified and .flags == ["-mavx2", "-mfma"]) and
                          .backends.UNGUARDED.value == false and .findings == [])"));
  CHECK(
      box.sh(run + " -o old" + emulated("Nehalem")).satisfies(R"((.backends.GUARDED | .value and .verified == false) and
                          [.findings[] | .code, .severity] == ["cannot-run-here", "note"])"));
  CHECK(box.sh("cmp old/config.h new/config.h").exited(0));
  CHECK(box.sh("buildprobe run --cc gcc" + emulated("Nehalem") + " | grep 'GUARDED  *on  *not verified'").exited(0));
  CHECK(box.sh("buildprobe run --cc gcc" + emulated("Haswell") + " | grep 'GUARDED  *on  *verified'").exited(0));
  CHECK(box.sh(run + " --require-verified" + emulated("Nehalem")).exited(1));
  CHECK(box.sh(run + " --baseline x86-64-v3" + emulated("Nehalem")).satisfies("all(.backends[]; .value)"));
  CHECK(box.sh(run + " --baseline native" + emulated("Nehalem")).satisfies("all(.backends[]; .value == false)"));
  CHECK(
      box.sh(run + " --bench" + emulated("Haswell"))
          .satisfies(R"(.ranking == null and all(.probes[]; .speed == null) and .findings[0].code == "not-measured")"));
}

TEST_CASE("an assembler that emits the wrong instruction turns the backend off, with a warning") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[backend.FAST]\nneeds = ['kernel.sgemm.avx2']\ndispatch = true\n");
  // It spoils only the high registers, which no toy check reaches.
  box.write("bad/as",
            "#!/bin/bash\nfor word; do [[ $word == *.s ]] && sed -i '/%ymm1[0-5]$/s/vfmadd/vfmsub/' \"$word\"; "
            "done\nexec /usr/bin/as \"$@\"\n");
  const auto result =
      box.sh(R"(buildprobe run --json --cc "gcc -B$PWD/bad/" --cxx "g++ -B$PWD/bad/")" + emulated("Haswell"));
  CHECK(result.exited(0));
  CHECK(result.satisfies(R"(.probes["x86.fma"].runs == "yes" and .probes["kernel.sgemm.avx2"].runs == "wrong" and
    .backends.FAST.value == false and (.findings[0] | .severity == "warning" and (.message | test("m=.*expected"))))"));
}

TEST_CASE("the built-in kernels pass under strict, fast and sanitising flags") {
  NEEDS_TOOLS("clang-14");
  const std::string toolchain = GENERATE(
      "--cc gcc --cxxflags '-std=c++11 -O2 -flto -ffast-math -fno-exceptions $strict'",
      "--cc clang-14 --cxxflags '-std=c++20 -O0 -fsanitize=address,undefined -fno-sanitize-recover=all $strict'");
  const std::string strict = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror";
  CHECK(Sandbox()
            .sh("buildprobe check --json 'kernel.*.openmp' kernel.qgemm.scalar kernel.conv.scalar " +
                replace_all(toolchain, "$strict", strict))
            .satisfies(R"([.probes[].runs] == ["yes", "yes", "yes", "yes"])"));
}

TEST_CASE("the four faults of OpenMP are told apart") {
  NEEDS_TOOLS("clang-14", "clang-19");
  const Sandbox box;
  box.write("buildprobe.toml", openmp_profile);
  const auto is_off_with = [&](const std::string& toolchain, const std::string& symptom) {
    return box.sh("buildprobe run --json " + toolchain).satisfies(".options.USE_OPENMP.value == false and " + symptom);
  };
  SECTION("no runtime") {
    CHECK(is_off_with("--cc clang-19", R"((.probes.openmp.cause | IN("missing-header", "missing-library")))"));
  }
  SECTION("ignored pragmas") {
    box.write("cc", "#!/bin/bash\nexec clang-14 \"${@/#-fopenmp/-fopenmp=libgomp}\"\n");
    CHECK(is_off_with("--cc ./cc --cxx clang++-14", R"([.findings[].code] == ["openmp-pragmas-ignored"])"));
  }
  SECTION("two runtimes") {
    CHECK(is_off_with("--cc clang-14 --ldflags '-Wl,--no-as-needed -lgomp'",
                      R"([.findings[].code] == ["two-openmp-runtimes"])"));
  }
  SECTION("unstable results") {
    // In every fifth parallel region the barrier holds nobody back.
    box.write("leaky.c", R"(
static int regions;
void __real_GOMP_barrier(void);
void __real_GOMP_parallel(void* body, void* data, unsigned threads, unsigned flags);
void __wrap_GOMP_barrier(void) { if (regions % 5 != 0) __real_GOMP_barrier(); }
void __wrap_GOMP_parallel(void* body, void* data, unsigned threads, unsigned flags) {
  ++regions;
  __real_GOMP_parallel(body, data, threads, flags);
}
)");
    REQUIRE(box.sh("gcc -c leaky.c").exited(0));
    CHECK(
        is_off_with(R"(--cc gcc --ldflags "-Wl,--wrap=GOMP_barrier,--wrap=GOMP_parallel,$PWD/leaky.o,-lgomp")",
                    R"(.probes.openmp.runs == "yes" and .probes["kernel.spconv.openmp"].cause == "unstable-result")"));
  }
}

TEST_CASE("threaded kernels get their threads whatever the environment says") {
  const Sandbox box;
  const auto result = box.sh(R"(kernels=$SOURCE_DIR/probes/kernels/spconv
g++ -fopenmp -I"$SOURCE_DIR/probes/include" "$kernels/openmp.cpp" "$kernels/check.cpp" -o check
OMP_NUM_THREADS=1 OMP_DYNAMIC=true OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team %N' ./check 2>&1 |
  grep team | sort -u)");
  CHECK(result.out == "team 3\nteam 4\nteam 7\n");
}

TEST_CASE("the smallest set of flags that makes a user's kernel wrong is named", "[quick]") {
  const Sandbox box;
  box.write("buildprobe.toml", R"(format = 1
[probe.kahan]
stage = "run"
sources = ["sum.c", { path = "check.cpp", plain = true }]
[option.USE_KAHAN]
when = "kahan"
)");
  box.write("sum.c", R"(float sum(const float* x, int n) {
  float total = 0, lost = 0;
  for (int i = 0; i < n; i++) { float next = x[i] - lost, grown = total + next; lost = (grown - total) - next; total = grown; }
  return total;
})");
  box.write("check.cpp", R"(extern "C" float sum(const float* x, int n);
int main() {
  static float x[4097] = {1e9f};
  for (int i = 1; i < 4097; ++i) x[i] = 0.0625f;
  return sum(x, 4097) != 1000000256.0f;
})");
  CHECK(box.sh("buildprobe run --json --cc gcc --cflags '-g -fPIC'").satisfies(".options.USE_KAHAN.value"));
  CHECK(
      box.sh("buildprobe run --json --cc gcc --cflags '-g -ffast-math -fPIC'")
          .satisfies(
              R"(.options.USE_KAHAN.value == false and (.findings[0] | .culprits == ["-ffast-math"] and .fix_tested))"));
}

TEST_CASE("init writes a file that works, with examples that work, and replaces nothing") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  REQUIRE(box.sh("buildprobe init; cp buildprobe.toml first; echo '# mine' >>buildprobe.toml").exited(0));
  CHECK(box.sh("buildprobe init").exited(2));
  CHECK_THAT(box.read("buildprobe.toml"), EndsWith("# mine\n"));
  CHECK(box.sh("buildprobe init 'new folder'; cmp first 'new folder/buildprobe.toml'").exited(0));
  CHECK(box.sh("buildprobe init --json other.toml").satisfies(R"(.file == "other.toml")"));

  // The default profile has tests of its own, and is left out for speed.
  const std::string run = "buildprobe run --json --cc gcc" + emulated("Haswell");
  CHECK(box.sh("sed '/^extends/d' first >buildprobe.toml; " + run).satisfies(".options.USE_THREADS.value"));
  REQUIRE(box.sh(R"(sed '/^extends/d; s/^#: //' first >buildprobe.toml
mkdir include src test; from=$SOURCE_DIR/examples/own-kernel
cp "$from/dot.hpp" include; cp "$from/dot_avx2.cpp" src; cp "$from/check_dot.cpp" test)")
              .exited(0));
  CHECK(box.sh(run).satisfies(R"(.backends.USE_FAST_DOT.verified and .options.USE_EPOLL.value and
                                 .variables.POINTER_SIZE.value == 8)"));
  CHECK(
      box.sh("sed -i 's/; i < count; ++i/; i + 1 < count; ++i/' src/dot_avx2.cpp; " + run)
          .satisfies(
              R"(.backends.USE_FAST_DOT.value == false and (.probes.dot_avx2.reason | test("dot count=1: result")))"));
}

TEST_CASE("run --bench ranks each family, and decides only under the native baseline") {
  const Sandbox box;
  const auto kernel = [](const std::string& id, const std::string& needs, const std::string& speed) {
    return "[probe.'" + id + "']\nstage = 'run'\nbench = true\nneeds = [" + needs +
           "]\ncode = '''\n#include <stdio.h>\n" + "int main(int count, char** words) { if (count > 1) puts(\"" +
           speed + "\"); return !words; }\n'''\n";
  };
  box.write("buildprobe.toml", "format = 1\n" + kernel("dot.plain", "", "20 GB/s") +
                                   kernel("dot.vector", "'x86.sse2'", "9.5 GB/s") + kernel("mute", "", "fast") + R"(
[backend.VECTOR]
needs = ["dot.vector"]
[option.AFTER]
needs = ["VECTOR"]
[option.REAL]
when = "mute and kernel.conv.scalar"
)");
  const std::string run = "buildprobe run --json --cc gcc";
  CHECK(box.sh(run + " --bench --runner 'nice -n 1'").satisfies(R"(
    .ranking == {"dot": ["dot.plain", "dot.vector"], "kernel.conv": ["kernel.conv.scalar"]} and
    (.probes["dot.vector"] | .speed == 9.5 and .speed_unit == "GB/s") and
    (.probes["kernel.conv.scalar"] | .speed > 0 and .speed_unit == "GFLOP/s") and
    .backends.VECTOR.value and .options.REAL.value and (.findings[0].message | startswith("mute has no speed")))"));
  CHECK(box.sh(run + " --baseline native").satisfies(".backends.VECTOR.value and .ranking == null"));
  CHECK(box.sh(run + " --baseline native --bench").satisfies(R"(.options.AFTER.value == false and
    (.backends.VECTOR | .value == false and (.because[0] | test("slower.*9.5 GB/s.*dot.plain 20 GB/s"))))"));
  CHECK(box.sh(run + " --baseline native --bench --set VECTOR=on").satisfies(".backends.VECTOR.value"));
  CHECK_THAT(box.sh("buildprobe run --cc gcc --bench").out, ContainsSubstring("plain 20 GB/s, vector 9.5 GB/s\n"));
}

} // namespace buildprobe::test
