#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// Whether the findings above a note are exactly one, with evidence and a command, of which `condition` holds.
Verdict doctor_finds(const Sandbox& box, const std::string& command, const std::string& code,
                     const std::string& condition) {
  const auto result = box.sh(command + " --json | tee found.json; exit ${PIPESTATUS[0]}");
  if (!result.exited(1))
    return result.exited(1);
  return result.satisfies(R"([.findings[] | select(.severity != "note")] | length == 1 and (.[0] | .code == ")" + code +
                          R"(" and .evidence != "" and .reproduce != "" and ()" + condition + "))");
}

Verdict last_finding_reproduces(const Sandbox& box) {
  return box
      .sh(R"~(fails bash -c "$(jq -r '.findings[0].reproduce' found.json)" 2>said; test -s said
                    fails grep 'command not found' said)~")
      .exited(0);
}

/// Keeps CUDA, which one test is about, out of the others.
const std::string doctor_alone = "CUDACXX=absent-nvcc buildprobe doctor";

TEST_CASE("doctor has no warning for a healthy toolchain") {
  NEEDS_TOOLS("clang-14", "riscv64-linux-gnu-g++", "qemu-riscv64");
  const Sandbox box;
  CHECK(box.sh(doctor_alone +
               " --cc gcc --cflags '-O2 -Wall -Werror' --cxxflags '-Wall -Werror -fno-rtti -fno-exceptions'")
            .exited(0));
  CHECK(box.sh(doctor_alone + " --cc clang-14 --baseline x86-64-v2 --cflags -march=nehalem").exited(0));
  const auto cross =
      box.sh(doctor_alone + " --json --cc riscv64-linux-gnu-gcc --runner 'qemu-riscv64 -L /usr/riscv64-linux-gnu'");
  CHECK(cross.exited(0));
  CHECK(cross.satisfies(
      R"(any(.findings[]; .code == "atomics-need-library" and (.fix | contains("-latomic")) and .fix_tested))"));
}

TEST_CASE("doctor reduces flags to the pair that fails, and names the stage") {
  NEEDS_TOOLS("clang-14");
  const Sandbox box;
  const auto blames = [&](const std::string& options, const std::string& culprits, const std::string& stage) {
    return box.sh(doctor_alone + " --json " + options)
        .satisfies(
            R"([.findings[] | select(.severity == "error")] | length == 1 and (.[0] | .fix_tested and (.culprits | sort) == )" +
            culprits + R"( and (.message | contains("stage: )" + stage + "\")))");
  };
  CHECK(blames("--cc clang-14 --cflags '-O2 -Werror -g -L/usr/lib -Wall'", R"(["-L/usr/lib", "-Werror"])", "driver"));
  CHECK(blames("--cc gcc --cflags '-O2 -include absent.h'", R"(["-include", "absent.h"])", "compiler"));
  CHECK(blames("--cc gcc --cflags '-O2 -Wa,--absent'", R"(["-Wa,--absent"])", "assembler"));
  CHECK(blames("--cc gcc --ldflags '-lm -Wl,--absent'", R"(["-Wl,--absent"])", "linker"));
  CHECK(
      blames("--cc gcc --ldflags '-lm -Wl,--dynamic-linker=/absent'", R"(["-Wl,--dynamic-linker=/absent"])", "loader"));
}

TEST_CASE("doctor blames the flag that this CPU cannot follow") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  CHECK(doctor_finds(box, doctor_alone + " --cc gcc --cflags '-O2 -mavx2' --runner 'qemu-x86_64 -cpu Nehalem'",
                     "cpu-lacks-feature",
                     R"(.culprits == ["-mavx2"] and .fix_tested and (.message | contains("stage: CPU")))"));
}

TEST_CASE("doctor finds an assembler that is older than its compiler") {
  const Sandbox box;
  box.write("old/as", R"(#!/bin/sh
for word; do case $word in *.s) if grep -q vpdpbusd "$word"; then
  echo "$word: Assembler messages:" >&2; echo "$word:9: Error: no such instruction: vpdpbusd" >&2; exit 1; fi; esac; done
exec /usr/bin/as "$@"
)");
  CHECK(doctor_finds(box, "PATH=$PWD/old:$PATH " + doctor_alone + " --cc gcc", "old-assembler",
                     R"(.fix_tested and (.fix | contains("-B")) and (.message | contains("x86.avx512_vnni")))"));
}

TEST_CASE("doctor prefers another assembler to giving up the flag that the old one refuses") {
  const Sandbox box;
  box.write("old/as",
            "#!/bin/sh\ncase $* in *--gdwarf-5*) echo \"as: unrecognized option '--gdwarf-5'\" >&2; exit 1; esac\n"
            "exec /usr/bin/as \"$@\"\n");
  CHECK(doctor_finds(box, "PATH=$PWD/old:$PATH " + doctor_alone + " --cc gcc --cflags '-O2 -g'", "old-assembler",
                     R"(.culprits == ["-g"] and .fix_tested and (.fix | contains("-B")))"));
}

TEST_CASE("doctor finds that Clang picked a GCC folder without a C++ library") {
  NEEDS_TOOLS("clang++-14");
  const Sandbox box;
  REQUIRE(box.sh(R"(real=$(dirname $(gcc -print-libgcc-file-name)); folder=usr/lib/gcc/x86_64-linux-gnu
                    mkdir -p $folder/99; ln -s $real/crt*.o $real/libgcc* $folder/99; ln -s $real $folder)")
              .exited(0));
  CHECK(doctor_finds(box, doctor_alone + " --cxx \"clang++-14 --gcc-toolchain=$PWD/usr\"", "no-cxx-library",
                     R"(.fix_tested and (.message | contains("x86_64-linux-gnu/99")))"));
  CHECK(last_finding_reproduces(box));
}

TEST_CASE("doctor finds C and C++ compilers with different targets") {
  NEEDS_TOOLS("aarch64-linux-gnu-g++");
  const Sandbox box;
  CHECK(doctor_finds(box, doctor_alone + " --cc aarch64-linux-gnu-gcc --cxx g++", "different-targets",
                     R"(.fix_tested and (.fix | contains("aarch64-linux-gnu-g++")))"));
}

TEST_CASE("doctor finds a missing sysroot") {
  const Sandbox box;
  CHECK(doctor_finds(box, "CPPFLAGS='-DA --sysroot=/absent' " + doctor_alone + " --cc gcc", "missing-sysroot",
                     R"(.culprits == ["--sysroot=/absent"] and .fix_tested)"));
  CHECK(last_finding_reproduces(box));
  NEEDS_TOOLS("clang-14");
  CHECK(doctor_finds(box, doctor_alone + " --cc 'clang-14 --target=arm64-apple-macos11'", "missing-sysroot",
                     R"(.culprits == ["--target=arm64-apple-macos11"] and (.fix_tested | not))"));
}

TEST_CASE("doctor finds a libstdc++ that is older at run time than at link time") {
  const Sandbox box;
  // The real library, with its newest version renamed.
  REQUIRE(box.sh(R"(mkdir old; real=$(g++ -print-file-name=libstdc++.so)
                    newest=$(grep -ao 'GLIBCXX_3\.4\.[0-9][0-9]' $real | sort -u | tail -1)
                    LC_ALL=C sed "s/$newest/GLIBCXX_3.3.00/g" $real >old/libstdc++.so.6)")
              .exited(0));
  CHECK(doctor_finds(
      box, doctor_alone + " --cxx g++ --ldflags \"-lm -Wl,-rpath,$PWD/old\"", "old-cxx-runtime",
      R"((.culprits[0] | startswith("-Wl,-rpath")) and .fix_tested and (.evidence | contains("GLIBCXX_3.4")))"));
  CHECK(last_finding_reproduces(box));
}

TEST_CASE("doctor finds a scratch folder that forbids execution") {
  NEEDS_TOOLS("unshare");
  const Sandbox box;
  box.write(
      "noexec",
      "#!/bin/sh\nmkdir -p mounted && mount -t tmpfs -o noexec none mounted && TMPDIR=$PWD/mounted exec env \"$@\"\n");
  CHECK(doctor_finds(box, "unshare -rm ./noexec " + doctor_alone + " --cc gcc", "cannot-execute",
                     R"(.fix_tested and (.fix | contains("TMPDIR=")))"));
}

TEST_CASE("doctor and run find flags above the baseline, and doctor those that cancel a feature") {
  const Sandbox box;
  const std::string flags = " --cc gcc --cflags '-O2 -march=haswell -g'";
  const std::string blames_march = R"(.culprits == ["-march=haswell"] and .fix_tested)";
  CHECK(doctor_finds(box, doctor_alone + flags + " --baseline x86-64-v2", "above-baseline", blames_march));
  box.write("small.toml", "format = 1\n[option.A]\nwhen = 'header:stdio.h'\n");
  CHECK(box.sh("buildprobe run --json --profile small.toml --baseline x86-64-v2" + flags)
            .satisfies(R"(any(.findings[]; .code == "above-baseline" and )" + blames_march + ")"));
  CHECK(doctor_finds(box, doctor_alone + " --cc gcc --cflags '-mssse3 -O2 -mpopcnt -mno-sse3'", "cancelled-feature",
                     R"(.culprits == ["-mssse3", "-mno-sse3"] and .fix_tested)"));
}

TEST_CASE("doctor finds a missing OpenMP runtime") {
  NEEDS_TOOLS("clang-19");
  const Sandbox box;
  CHECK(doctor_finds(box, doctor_alone + " --cc clang-19", "no-openmp-runtime", R"(.evidence | contains("omp.h"))"));
}

TEST_CASE("doctor finds link flags that let undefined symbols through") {
  const Sandbox box;
  CHECK(doctor_finds(box, doctor_alone + " --cc gcc --ldflags '-lm -Wl,--unresolved-symbols=ignore-all'",
                     "undefined-symbols-allowed",
                     R"(.culprits == ["-Wl,--unresolved-symbols=ignore-all"] and .fix_tested)"));
}

TEST_CASE("doctor finds a host compiler that nvcc accepts") {
  NEEDS_NVCC();
  // Any Clang that is too new for nvcc would do. This one is not in every Debian 12, so it is optional too.
  BUILDPROBE_RETURN_UNLESS(have_tools({"clang++-22"}, false));
  const Sandbox box;
  CHECK(doctor_finds(box, "CUDAHOSTCXX=clang++-22 buildprobe doctor --cc gcc", "cuda-host-compiler",
                     R"(.fix_tested and (.fix | contains("CUDAHOSTCXX=g++")))"));
}

TEST_CASE("the ABI probes tell the C++ library and its string ABI") {
  const Sandbox box;
  CHECK(box.sh("buildprobe check --json --cxx g++ 'abi.*'")
            .satisfies(R"(.probes | .["abi.cxx_library"].value == "libstdc++" and
                          ([to_entries[] | select(.value.builds != "yes" or .value.runs == "wrong") | .key] == ["abi.undefined_symbols"]))"));
  CHECK(box.sh("buildprobe check --cxx g++ --cxxflags -D_GLIBCXX_USE_CXX11_ABI=0 abi.cxx11_string").exited(1));
  CHECK(box.sh("buildprobe check --cc gcc --ldflags -Wl,--no-undefined abi.shared_undefined_symbols").exited(1));
}

} // namespace
} // namespace buildprobe::test
