#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// A jq test that, of the probes that build, exactly these run and all others are refused by the CPU.
std::string exactly_these_run(const std::string& ids) {
  return R"([.probes | to_entries[] | select(.value.builds == "yes")] as $built
            | ($built | all(.value.runs == "yes" or .value.cause == "cpu-lacks-feature"))
              and ($built | map(select(.value.runs == "yes").key | sub(".*[.]"; "")) | sort) == (")" +
         ids + R"(" | split(" ") | sort))";
}

/// What Apple's SDK has of C headers and link stubs, as zig ships them.
const std::string make_macos_sdk = R"sh(
  libc=$(dirname "$(readlink -f "$(command -v zig)")")/../lib/zig/libc
  mkdir -p sdk/usr/lib bin
  ln -s "$libc/include/any-macos-any" sdk/usr/include
  ln -s "$libc/darwin/libSystem.tbd" sdk/usr/lib/
)sh";

const std::string with_wine = R"(
  export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d'
  mkdir -p wine; wineserver -p; trap 'wineserver -k; wineserver -w' EXIT
  wineboot -i >/dev/null 2>&1
)";

TEST_CASE("each instruction set runs exactly on the CPUs that have it") {
  NEEDS_TOOLS("qemu-aarch64", "clang-19", "aarch64-linux-gnu-gcc", "arm-linux-gnueabihf-gcc", "riscv64-linux-gnu-gcc",
              "powerpc64le-linux-gnu-gcc", "s390x-linux-gnu-gcc", "i686-linux-gnu-gcc");
  const Sandbox box;
  const auto on = [&](const std::string& triple, const std::string& emulator, const std::string& questions,
                      const std::string& compiler = "") {
    return box.sh("buildprobe check --json --cflags -O2 --cc '" +
                  (compiler.empty() ? triple + "-gcc" : compiler + " --target=" + triple) + "' --runner 'qemu-" +
                  emulator + " -L /usr/" + triple + "' " + questions + " || test $? = 1");
  };
  const std::string a64 = "aarch64-linux-gnu";
  CHECK(on(a64, "aarch64 -cpu cortex-a53", "'arm.*'").satisfies(exactly_these_run("neon crc32 aes")));
  CHECK(on(a64, "aarch64 -cpu max", "'arm.*'")
            .satisfies(exactly_these_run("neon crc32 aes lse fp16 dotprod i8mm bf16 sve sve2")));
  CHECK(on(a64, "aarch64 -cpu max", "arm.sme", "clang-19").satisfies(exactly_these_run("sme")));
  const std::string a32 = "arm-linux-gnueabihf";
  CHECK(on(a32, "arm -cpu cortex-a15", "'arm.*'").satisfies(exactly_these_run("neon")));
  CHECK(on(a32, "arm -cpu max", "'arm.*'").satisfies(exactly_these_run("neon crc32 aes fp16 dotprod i8mm bf16")));
  const std::string riscv = "riscv64-linux-gnu";
  CHECK(on(riscv, "riscv64 -cpu rv64,zbb=false", "'riscv.*'", "clang-19 -fuse-ld=lld")
            .satisfies(exactly_these_run("zba")));
  CHECK(on(riscv, "riscv64 -cpu rv64,v=true,vext_spec=v1.0,Zfh=true", "'riscv.*'", "clang-19 -fuse-ld=lld")
            .satisfies(exactly_these_run("v zba zbb zvfh")));
  CHECK(on("powerpc64le-linux-gnu", "ppc64le -cpu power8", "'ppc.*'").satisfies(exactly_these_run("vsx")));
  CHECK(on("powerpc64le-linux-gnu", "ppc64le -cpu power10", "'ppc.*'").satisfies(exactly_these_run("vsx vsx3 mma")));
  CHECK(on("s390x-linux-gnu", "s390x -cpu max,vxeh2=off", "'s390.*'").satisfies(exactly_these_run("vx vxe")));
  CHECK(on("i686-linux-gnu", "i386 -cpu coreduo", "'x86.*'").satisfies(exactly_these_run("sse2 sse3")));
}

TEST_CASE("features merge on top of the user's own CPU flags") {
  NEEDS_TOOLS("clang-19", "aarch64-linux-gnu-gcc", "arm-linux-gnueabihf-gcc", "powerpc64le-linux-gnu-gcc");
  const Sandbox box;
  box.write("k.c", R"(#include <arm_neon.h>
#ifndef __ARM_FEATURE_CRC32
#error the CRC32 of the CPU was lost
#endif
int32x4_t s; int8x16_t a; float16x8_t h; uint8x16_t b;
int main(void) { s = vdotq_s32(s, a, a); h = vaddq_f16(h, h); b = vaeseq_u8(b, b); return 0; })");
  box.write("buildprobe.toml", "format = 1\n[backend.ALL]\nneeds = ['arm.dotprod', 'arm.fp16', 'arm.aes']\n"
                               "dispatch = true\n");
  const std::string cc =
      GENERATE("aarch64-linux-gnu-gcc -mcpu=cortex-a53", "aarch64-linux-gnu-gcc -march=armv8-a+crc",
               "clang-19 --target=aarch64-linux-gnu -mcpu=cortex-a72", "arm-linux-gnueabihf-gcc -mcpu=cortex-a7");
  CHECK(box.sh("buildprobe run --cc '" + cc + "'; . buildprobe-out/env.sh; test $ALL = 1; " + cc +
               " $ALL_FLAGS -Werror -c k.c 2>said; cat said; test ! -s said")
            .exited(0));
}

TEST_CASE("the default baseline follows the level that the user's flags target") {
  NEEDS_TOOLS("s390x-linux-gnu-gcc");
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[backend.A]\nneeds = ['s390.vxe']\n[backend.B]\nneeds = ['s390.vxe2']\n");
  const std::string run = "buildprobe run --json --cc s390x-linux-gnu-gcc ";
  CHECK(box.sh(run + "--cflags -march=z14").satisfies("[.backends.A.value, .backends.B.value] == [true, false]"));
  CHECK(box.sh(run + "--baseline z15").satisfies("[.backends.A.value, .backends.B.value] == [true, true]"));
}

TEST_CASE("without a runner the answer is unknown, and the runner to type is given") {
  NEEDS_TOOLS("s390x-linux-gnu-gcc", "riscv64-linux-gnu-gcc", "qemu-s390x");
  const Sandbox box;
  CHECK(box.sh("buildprobe check --json --cc s390x-linux-gnu-gcc s390.vx").satisfies(R"(
    .target.endian == "big" and (.probes["s390.vx"] | .runs == "unknown" and .cause == "no-runner") and
    (.findings[0] | .fix_tested and .fix == "Pass --runner 'qemu-s390x -L /usr/s390x-linux-gnu'"))"));
  CHECK(box.sh("buildprobe check --json --cc riscv64-linux-gnu-gcc atomics")
            .satisfies(R"(.probes.atomics.libraries == ["atomic"])"));
  for (const std::string missing : {"--cc absent-thing", "--runner absent-thing", "--cflags --sysroot=/absent-thing"}) {
    const auto result = box.sh("CC=s390x-linux-gnu-gcc buildprobe check s390.vx " + missing);
    CHECK(result.exited(3));
    CHECK_THAT(result.err, ContainsSubstring("absent-thing"));
  }
}

TEST_CASE("OpenMP runs several threads whatever the environment says", "[quick]") {
  const auto result = Sandbox().sh("OMP_NUM_THREADS=1 OMP_DYNAMIC=true OMP_THREAD_LIMIT=1 OMP_MAX_ACTIVE_LEVELS=0 "
                                   "buildprobe check --json --cc gcc openmp");
  CHECK(result.satisfies(R"(.probes.openmp | .runs == "yes" and (.value | test("^[4-9][.][0-9]$")))"));
}

TEST_CASE("each -arch slice gets its own answers and its own part of config.h") {
  NEEDS_TOOLS("clang-19", "ld64.lld-19", "llvm-lipo-19", "zig");
  const Sandbox box;
  box.write("buildprobe.toml", R"(format = 1
[backend.USE_AVX2]
needs = ["x86.avx2", "x86.fma"]
dispatch = true
[option.HAS_NEON]
when = "arm.neon"
[variable.LONG_DOUBLE]
value_of = "sizeof:long double"
)");
  box.write("use.c", R"(#include "buildprobe-out/config.h"
_Static_assert(LONG_DOUBLE == sizeof(long double), "size");
#if HAS_NEON != defined(__aarch64__) || USE_AVX2 != defined(__x86_64__) || USE_AVX2 != defined(__FMA__)
#error wrong slice
#endif
int main(void) { return 0; })");
  const std::string toolchain = R"(export CC="clang-19 --target=arm64-apple-macos11 -isysroot $PWD/sdk"
    export CFLAGS='-arch arm64 -arch x86_64' LDFLAGS='-fuse-ld=lld -Wl,-undefined,dynamic_lookup' PATH=$PWD/bin:$PATH
  )";
  const auto run = box.sh(make_macos_sdk + toolchain + R"sh(ln -s "$(command -v llvm-lipo-19)" bin/lipo
    buildprobe run --json --baseline x86-64-v2
    . buildprobe-out/env.sh; $CC $CFLAGS $USE_AVX2_FLAGS use.c $LDFLAGS; lipo a.out -verify_arch arm64 x86_64)sh");
  CHECK(run.exited(0));
  CHECK(run.satisfies("[., .slices.arm64, .slices.x86_64 | .options.HAS_NEON.value] == [false, true, false]"));
  CHECK(box.sh(toolchain + "buildprobe check --json function:made_up function:getpid symbol:mkfifoat@sys/stat.h")
            .satisfies(R"([.probes["function:made_up", "function:getpid", "symbol:mkfifoat@sys/stat.h"].builds]
                          == ["no", "yes", "no"])"));
}

TEST_CASE("a driver that refuses -fopenmp, as Apple's does, gets it through the preprocessor") {
  NEEDS_TOOLS("clang-19", "ld64.lld-19", "zig", path_text(tools_dir() / "osx-64/lib/libomp.dylib"));
  const Sandbox box;
  box.write("apple-cc", R"(#!/bin/bash
[[ " $* " != *" -fopenmp "* || $* == *"-Xpreprocessor -fopenmp"* ]] ||
  { echo "clang: error: unsupported option '-fopenmp'" >&2; exit 1; }
exec clang-19 --target=x86_64-apple-macos11 "$@"
)");
  CHECK(box.sh(make_macos_sdk + R"(omp=$TOOLS_DIR/osx-64
    buildprobe check --json --cc ./apple-cc --cflags "-isysroot sdk -I$omp/include" --ldflags "-fuse-ld=lld -L$omp/lib" openmp)")
            .satisfies(R"(.probes.openmp | .flags == ["-Xpreprocessor", "-fopenmp"] and .libraries == ["omp"])"));
}

TEST_CASE("clang-cl answers in its own dialect without an SDK") {
  NEEDS_TOOLS("clang-cl-19");
  CHECK(Sandbox()
            .sh("buildprobe check --json --cc clang-cl-19 --compile-only flag:/arch:AVX9000 flag:/std:c++99 "
                "flag:/arch:AVX512 sizeof:long x86.avx2 x86.avx512_vnni")
            .satisfies(R"(.compilers.c.id == "clang-cl" and .probes["sizeof:long"].value == 4 and
              [.probes["flag:/arch:AVX9000", "flag:/std:c++99", "flag:/arch:AVX512", "x86.avx512_vnni"].builds]
                == ["no", "no", "yes", "yes"] and .probes["x86.avx2"].flags == ["/arch:AVX2"])"));
}

TEST_CASE("Windows programs from MinGW and clang-cl run under Wine") {
  NEEDS_TOOLS("wine", "x86_64-w64-mingw32-gcc", "clang-cl-19", "lld-link-19", "llvm-lib-19");
  const Sandbox box;
  // As much of an SDK as a trivial program needs.
  box.write("sdk/stdio.h", "int puts(const char *);\n");
  box.write("start.c", "int main(int, char **); void exit(int); int _fltused;\n"
                       "void mainCRTStartup(void) { exit(main(0, 0)); }\n");
  box.write("trap.toml", "format = 1\n[probe.trap]\nkind = 'instruction-set'\nstage = 'run'\n"
                         "code = 'int probe(void) { __builtin_trap(); }'\n");
  REQUIRE(box.sh(with_wine + R"(
    buildprobe check --json --cc x86_64-w64-mingw32-gcc --runner wine --probes trap.toml trap x86.sse4_2 threads >gnu.json
    clang-cl-19 /c /GS- start.c; llvm-lib-19 /out:sdk/libcmt.lib start.obj
    cp /usr/x86_64-w64-mingw32/lib/libmsvcrt.a sdk/oldnames.lib
    buildprobe check --json --cc clang-cl-19 --cflags '/GS- /Isdk /clang:-ffreestanding' --runner wine \
      --ldflags "-fuse-ld=lld /LIBPATH:sdk" x86.sse4_2 function:puts function:made_up ldflag:-bogus >cl.json ||
      test $? = 1)")
              .exited(0));
  CHECK(box.sh("buildprobe check --json --cc x86_64-w64-mingw32-gcc x86.sse4_2")
            .satisfies(R"(.findings[0].fix | test("--runner wine.*WINEPATH=.*mingw32"))"));
  CHECK(box.sh("cat gnu.json").satisfies(R"(.target.os == "windows" and
    [.probes["x86.sse4_2", "threads", "trap"].runs] == ["yes", "yes", "no"])"));
  CHECK(box.sh("cat cl.json").satisfies(R"(.probes["x86.sse4_2"].runs == "yes" and
    [.probes["function:puts", "function:made_up", "ldflag:-bogus"].builds] == ["yes", "no", "no"])"));
}

TEST_CASE("musl, bare metal and TinyCC get true answers") {
  NEEDS_TOOLS("musl-gcc", "arm-none-eabi-gcc", "tcc");
  const Sandbox box;
  CHECK(box.sh("buildprobe check --json --cc musl-gcc threads flags.fortify function:backtrace")
            .satisfies(R"([.probes.threads.runs, .probes["flags.fortify", "function:backtrace"].builds]
                          == ["yes", "no", "no"])"));
  CHECK(box.sh("buildprobe check --json --cc 'arm-none-eabi-gcc -mcpu=cortex-m4' --compile-only 'sizeof:void*' "
               "function:made_up arm.neon")
            .satisfies(R"(.target.os == "none" and .probes["sizeof:void*"].value == 4 and
                          [.probes["function:made_up", "arm.neon"].builds] == ["unknown", "no"])"));
  CHECK(box.sh("buildprobe check --json --cc tcc threads openmp flags.lto x86.avx2")
            .satisfies(R"([.probes.threads.runs, .probes["openmp", "flags.lto", "x86.avx2"].builds]
                          == ["yes", "no", "no", "no"])"));
}

TEST_CASE("nvcc builds without a GPU, and says when it refuses its host compiler") {
  NEEDS_NVCC();
  const Sandbox box;
  CHECK(box.sh("buildprobe check --json --cxx g++ cuda cuda.architectures")
            .satisfies(R"((.probes.cuda | .builds == "yes" and (.runs == "yes" or .runs == "no")) and
                          (.probes["cuda.architectures"].value | test("sm_80")))"));
  box.write("future-g++", "#!/bin/sh\nexec g++ -w -U__GNUC__ -D__GNUC__=99 \"$@\"\n");
  CHECK(box.sh("CUDAHOSTCXX=$PWD/future-g++ buildprobe check --json --cxx g++ cuda")
            .satisfies(R"(.probes.cuda.builds == "no" and any(.findings[]; .code == "cuda-host-compiler"))"));
}

} // namespace
} // namespace buildprobe::test
