#include "support/sandbox.hpp"

// The profiles for real projects, and the probes of libraries that they rest on.
namespace buildprobe::test {

TEST_CASE("a stray flag does not fail the AVX-512 check of a project like FBGEMM") {
  NEEDS_TOOLS("clang++-14", "qemu-x86_64");
  const Sandbox box;
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.15)
project(p CXX)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mavx512f COMPILER_SUPPORTS_AVX512)
if(NOT COMPILER_SUPPORTS_AVX512 OR NOT CXX_AVX512_FLAGS MATCHES "-mavx512bw")
  message(FATAL_ERROR "no AVX-512")
endif()
)");
  const std::string setup = R"(export CC=clang-14 CXX=clang++-14 CXXFLAGS=-Wno-error=restrict
    probe() { buildprobe run --json --profile fbgemm --profile nnpack --runner 'qemu-x86_64 -cpu Nehalem' "$@"; }
  )";
  CHECK(box.sh(setup + "fails cmake -B b >&2; probe; cmake -C buildprobe-out/cache.cmake -B b >&2")
            .satisfies(R"(.backends.USE_FBGEMM.value and .backends.USE_NNPACK.value
                          and .variables.NNPACK_BACKEND.value == "x86-64"
                          and any(.findings[]; .culprits == ["-Wno-error=restrict"])
                          and any(.findings[]; .code == "cannot-run-here" and (.message | test("USE_NNPACK"))))"));
  CHECK(box.sh(setup + "probe --baseline native")
            .satisfies(R"((.backends.USE_NNPACK.value | not) and .variables.NNPACK_BACKEND.value == "psimd"
                          and .options.CXX_AVX512_FOUND.value)"));
}

TEST_CASE("ggml follows the baseline, and XNNPACK loses only what the assembler lacks") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  box.write("old/as", "#!/bin/sh\nexec /usr/bin/as -march=+noavx_vnni \"$@\"\n");
  const std::string setup = R"(on() {
    buildprobe run --json --cc "gcc -B$PWD/old/" --cxx "g++ -B$PWD/old/" --cflags -O0 --cxxflags -O0 "$@" |
      jq -r '.backends + .options | [to_entries[] | select(.value.value) | .key | sub("^(GGML|XNNPACK_ENABLE)_"; "")] | sort | join(" ")'
    }
  )";
  CHECK(box.sh(setup + "on --profile ggml --baseline x86-64-v2").out == "OPENMP SSE42 USE_OPENMP\n");
  CHECK(box.sh(setup + "on --profile ggml --baseline native --runner 'qemu-x86_64 -cpu Haswell'").out ==
        "AVX AVX2 BMI2 F16C FMA OPENMP SSE42 USE_OPENMP\n");
  CHECK_THAT(box.sh(setup + "on --profile xnnpack").out,
             !ContainsSubstring("AVXVNNI") && ContainsSubstring("ASSEMBLY AVX AVX2 AVX256SKX AVX256VNNI ") &&
                 ContainsSubstring(" AVX512VNNI "));
}

TEST_CASE("PyTorch gets no distributed backend without its parent, and nothing from another architecture") {
  NEEDS_TOOLS("aarch64-linux-gnu-g++");
  const Sandbox box;
  CHECK(box.sh(R"(buildprobe run --json --profile pytorch --profile spconv --cc aarch64-linux-gnu-gcc --cxxflags -O0 \
      --set USE_DISTRIBUTED=off --set USE_CUDA=off --set USE_OPENMP=off
    . buildprobe-out/env.sh; test "$USE_GLOO $USE_TENSORPIPE $USE_FBGEMM $USE_NNPACK $USE_XNNPACK [${CUMM_CUDA_VERSION?}]" = '0 0 0 1 1 []'
    echo 'cmake_minimum_required(VERSION 3.20)
    project(p C)
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 OR NOT XNNPACK_ENABLE_ARM_DOTPROD OR NOT DEFINED CXX_AVX2_FOUND)
      message(FATAL_ERROR "the cache file was not loaded")
    endif()' >CMakeLists.txt; cmake -B b >&2)")
            .satisfies(
                R"(.variables.NNPACK_BACKEND.value == "neon" and .variables.COMPILER_SUPPORTS_AVX512.value == "")"));
}

TEST_CASE("a package is held against its version range, and must link") {
  NEEDS_TOOLS("pkg-config");
  const Sandbox box;
  box.write("pc/good.pc", "Name: good\nDescription: d\nVersion: 1.10.2\nCflags: -DGOOD\nLibs: -L/opt/good -lm\n");
  box.write("pc/hollow.pc", "Name: hollow\nDescription: d\nVersion: 1\nLibs: -lnot-installed\n");
  const std::string check = "PKG_CONFIG_LIBDIR=$PWD/pc buildprobe check --json --cc gcc ";
  CHECK(box.sh(check + "'package:good>=1.9,<2' 'package:good<1.10' package:hollow package:absent").satisfies(R"(
    (.probes["package:good>=1.9,<2"] | .value == "1.10.2" and .flags == ["-DGOOD"] and .libraries == ["m"])
    and [.probes["package:good<1.10", "package:hollow", "package:absent"].builds] == ["no", "no", "no"])"));
  CHECK(box.sh("PKG_CONFIG=/absent " + check + "package:good").exited(4));
  CHECK(box.sh(check + "'package:good=>1'").exited(2));
}

TEST_CASE("the calling convention of a BLAS is measured") {
  NEEDS_TOOLS("/usr/include/uv.h");
  const Sandbox box;
  CHECK(box.sh("buildprobe check --json --cc gcc 'blas*' cblas lapack sockets libuv").satisfies(R"(
    [.probes["blas", "blas.float_result", "blas.complex_result"].value] == ["lp64", "float", "value"]
    and [.probes["cblas", "lapack", "libuv"].runs, .probes.sockets.builds] == ["yes", "yes", "yes", "yes"])"));
  box.write("f2c.c", R"(
void dscal_(long *n, double *a, double *x, long *step) { for (long i = 0; i < *n; i++) x[i * *step] *= *a; }
double sdot_(long *n, float *x, long *s, float *y, long *t) { double r = 0; for (long i = 0; i < *n; i++) r += x[i] * y[i]; return r; }
void cdotu_(float *result) { result[0] = result[1] = 0; }
void dgemm_(char *f, char *g, long *m, long *n, long *k, double *alpha, double *a, long *s, double *b, long *t, double *beta, double *c) {
  for (long i = 0; i < *m * *n * *k; i++) c[i / *k] += a[i / *k % *m + i % *k * *s] * b[i % *k + i / *k / *m * *t];
})");
  CHECK(
      box.sh("gcc -c f2c.c; ar rc libmkl_rt.a f2c.o; buildprobe check --json --cc gcc --ldflags -L. 'blas*'")
          .satisfies(
              R"([.probes["blas", "blas.float_result", "blas.complex_result"].value] == ["ilp64", "double", "argument"])"));
}

} // namespace buildprobe::test
