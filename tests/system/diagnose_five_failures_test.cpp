// The failures of docs/troubleshooting.md, each rebuilt in small and followed from its symptom to its cause.
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

TEST_CASE("FBGEMM: a stray flag makes a compiler with AVX-512 seem to lack it") {
  NEEDS_TOOLS("clang++-14");
  const Sandbox box;
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
include(CheckCXXCompilerFlag)
foreach(feature AVX512)
  check_cxx_compiler_flag(-mavx512f COMPILER_SUPPORTS_${feature})
  check_cxx_compiler_flag(-Wmade-up TRUE_NO_FOR_${feature})
endforeach()
if(NOT COMPILER_SUPPORTS_AVX512)
  message(FATAL_ERROR "A compiler with AVX512 support is required.")
endif()
)");
  const std::string recipe = "export CXX=clang++-14 CXXFLAGS='-O2 -Wno-error=restrict'\n";
  CHECK(box.sh(recipe + "fails cmake -G Ninja -S . -B b &>ci.log; buildprobe doctor --json --log ci.log")
            .satisfies(R"([.findings[].code] == ["feature-check-failed"])"));
  CHECK(box.sh("buildprobe doctor --json --build-dir b")
            .satisfies(R"(.findings | length == 1 and (.[0] | .code == "false-negative" and .fix_tested and
                          .culprits == ["-Wno-error=restrict"] and (.message | contains("COMPILER_SUPPORTS_AVX512") and (contains("TRUE_NO") | not))))"));
  CHECK(
      box.sh(recipe + "buildprobe run --profile fbgemm; cmake -C buildprobe-out/cache.cmake -S . -B seeded").exited(0));
}

TEST_CASE("NNPACK: it builds for a package, and will not start on this CPU") {
  NEEDS_TOOLS("qemu-x86_64");
  const Sandbox box;
  box.write("ci.log", "[W NNPACK.cpp:64] Could not initialize NNPACK! Reason: Unsupported hardware.\n");
  CHECK(box.sh("buildprobe doctor --json --log - <ci.log").satisfies(R"(.findings[0].code == "unsupported-hardware")"));
  const std::string run =
      "buildprobe run --json --profile pytorch --set USE_CUDA=off --cc gcc --runner 'qemu-x86_64 -cpu Nehalem'";
  CHECK(box.sh(run).satisfies("(.options + .backends).USE_NNPACK.value"));
  CHECK_THAT(box.sh("buildprobe explain USE_NNPACK").out, ContainsSubstring("cannot run on this machine"));
  CHECK(box.sh(run + " --baseline native").satisfies("(.options + .backends).USE_NNPACK.value == false"));
}

TEST_CASE("spconv: OpenMP compiles, and two runtimes spoil the results") {
  NEEDS_TOOLS("clang-14");
  const Sandbox box;
  const std::string toolchain = " --json --cc clang-14 --ldflags '-lm -Wl,--no-as-needed -lgomp'";
  CHECK(box.sh("buildprobe check openmp kernel.spconv.openmp" + toolchain)
            .satisfies(R"(.probes | .openmp.runs == "wrong" and .["kernel.spconv.openmp"].builds == "yes")"));
  CHECK(
      box.sh("CUDACXX=absent-nvcc buildprobe doctor" + toolchain)
          .satisfies(
              R"(.findings | length == 1 and (.[0] | .code == "two-openmp-runtimes" and .fix_tested and any(.culprits[]; . == "-lgomp")))"));
  box.write("loop.c", "void fill(int* a) {\n#pragma omp parallel for\nfor (int i = 0; i < 99; i++) a[i] = i; }\n");
  CHECK(box.sh("for cc in gcc clang-14; do $cc -fopenmp -shared -fPIC loop.c -o $cc.so; buildprobe audit $cc.so >&2; "
               "done\n"
               "buildprobe audit --json gcc.so clang-14.so")
            .satisfies(R"([.findings[].code] == ["two-openmp-runtimes"])"));
}

TEST_CASE("PyTorch: a module links without a source file, and dies when it is loaded") {
  const Sandbox box;
  box.write("module.cpp", "namespace rpc { int table(); }\nextern \"C\" int Py_IsInitialized();\n"
                          "extern \"C\" int PyInit__C() { return rpc::table() + Py_IsInitialized(); }\n");
  REQUIRE(box.sh("g++ -shared -fPIC module.cpp -o _C.so").exited(0));
  CHECK(
      box.sh("buildprobe audit --json _C.so")
          .satisfies(
              R"~([.findings[].code] == ["unresolved-symbol", "host-symbols"] and (.findings[0].message | endswith(": rpc::table()")))~"));
  CHECK(box.sh("echo 'extern \"C\" int Py_IsInitialized() { return 1; }' | g++ -shared -x c++ - -o python.so\n"
               "fails env LD_BIND_NOW=1 LD_PRELOAD='./python.so ./_C.so' /bin/true 2>ci.log; buildprobe doctor --json "
               "--log ci.log")
            .satisfies(R"~(.findings[0] | .code == "unresolved-symbol" and (.message | contains("rpc::table()")))~"));
}

TEST_CASE("torchvision: the error that is printed is noise, and a type has two identities") {
  NEEDS_TOOLS("clang-19");
  const Sandbox box;
  CHECK(box.sh("fails clang-19 -print-multiarch 2>ci.log\n"
               "echo 'RuntimeError: Type c10::intrusive_ptr<Video> could not be converted to any of the known types.' "
               ">>ci.log\n"
               "buildprobe doctor --json --log ci.log")
            .satisfies(
                R"([.findings[] | [.code, .severity]] == [["type-identity", "error"], ["print-multiarch", "note"]])"));
  const std::string flags = " --json --cxx g++ --cxxflags '-O2 -fvisibility=hidden -D__GXX_MERGED_TYPEINFO_NAMES=1'";
  CHECK(box.sh("buildprobe check abi.shared_typeinfo" + flags).satisfies(R"(.probes[].runs == "wrong")"));
  CHECK(box.sh("CUDACXX=absent-nvcc buildprobe doctor" + flags)
            .satisfies(R"(.findings | length == 1 and (.[0] | .code == "abi-mismatch" and .fix_tested and
                          .culprits == ["-fvisibility=hidden", "-D__GXX_MERGED_TYPEINFO_NAMES=1"]))"));
}

} // namespace
} // namespace buildprobe::test
