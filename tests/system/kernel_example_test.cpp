// The library in examples/, from `buildprobe run` through CMake to a program that picks its backends as it runs.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

Verdict build_example(const Sandbox& box, const std::string& options) {
  return box
      .sh("buildprobe run " + options +
          "\ncmake -C buildprobe-out/cache.cmake -S \"$SOURCE_DIR/examples\" -B build\ncmake --build build -j2")
      .exited(0);
}

std::string picks(const std::string& sgemm, const std::string& qgemm, const std::string& conv,
                  const std::string& sparse) {
  return "sgemm: " + sgemm + "\nqgemm: " + qgemm + "\nconv: " + conv + "\nspconv: " + sparse + "\nmax_pool: " + sparse +
         "\n5 cases right\n";
}

} // namespace

TEST_CASE("one build of the example is right on new and old x86 CPUs") {
  NEEDS_TOOLS("clang-14", "qemu-x86_64");
  // GCC takes all that the default profile gives, CUDA too where nvcc is installed.
  const std::string options =
      GENERATE("--cc gcc --set USE_AVX512=on",
               "--cc clang-14 --set USE_CUDA=off --set USE_AVX512=off --set USE_AVX512_VNNI=off");
  const Sandbox box;
  REQUIRE(build_example(box, options));
  CHECK(box.sh("build/selfcheck").exited(0));
  const std::string emulate = "CUDA_VISIBLE_DEVICES= qemu-x86_64 -cpu ";
  CHECK(box.sh(emulate + "Haswell build/selfcheck").out == picks("avx2", "avx2", "avx2", "openmp"));
  CHECK(box.sh(emulate + "Nehalem build/selfcheck").out == picks("openmp", "scalar", "scalar", "openmp"));
}

TEST_CASE("the example cross-builds for AArch64, and is right on new and old CPUs") {
  NEEDS_TOOLS("aarch64-linux-gnu-g++", "qemu-aarch64");
  const Sandbox box;
  const std::string emulate = "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu ";
  REQUIRE(build_example(box, "--cc aarch64-linux-gnu-gcc --runner '" + emulate + "cortex-a53'"));
  CHECK(box.sh(emulate + "max build/selfcheck").out == picks("sve", "i8mm", "neon", "openmp"));
  CHECK(box.sh(emulate + "neoverse-n1 build/selfcheck").out == picks("neon", "dotprod", "neon", "openmp"));
  CHECK(box.sh(emulate + "cortex-a53 build/selfcheck").out == picks("neon", "neon", "neon", "openmp"));
}

TEST_CASE("the example cross-builds for Windows, and is right under Wine") {
  NEEDS_TOOLS("x86_64-w64-mingw32-g++-posix", "wine");
  const Sandbox box;
  REQUIRE(build_example(box, "--cc x86_64-w64-mingw32-gcc-posix --cxx x86_64-w64-mingw32-g++-posix "
                             "--set USE_AVX2=on --set USE_AVX512=off --set USE_AVX512_VNNI=off"));
  const auto result =
      box.sh(R"(export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d'
for library in libgomp-1 libgcc_s_seh-1 libstdc++-6 libwinpthread-1; do
  file=$(x86_64-w64-mingw32-g++-posix -print-file-name=$library.dll)
  cp "$file" build
done
trap 'wineserver -k' EXIT
wine build/selfcheck.exe)");
  CHECK(result.exited(0));
  CHECK_THAT(result.out, ContainsSubstring("spconv: openmp") && ContainsSubstring("5 cases right"));
}

} // namespace buildprobe::test
