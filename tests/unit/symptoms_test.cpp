// The outputs were recorded from GCC 12, Clang 14, binutils 2.40, glibc 2.36, QEMU and CUDA 13 under LC_ALL=C.
#include "support/test.hpp"
#include "toolchain/messages/symptoms.hpp"

using namespace buildprobe;

namespace {

constexpr const char* gcc_without_stdio = R"(probe.c:1:10: fatal error: stdio.h: No such file or directory
    1 | #include <stdio.h>
      |          ^~~~~~~~~
compilation terminated.
)";

constexpr const char* clang_without_cstdio = R"(probe.cpp:1:10: fatal error: 'cstdio' file not found
#include <cstdio>
         ^~~~~~~~
1 error generated.
)";

constexpr const char* clang_without_features_h =
    "In file included from probe.cpp:1:\n"
    "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/x86_64-linux-gnu/c++/12/bits/os_defines.h:39:10: "
    "fatal error: 'features.h' file not found\n";

constexpr const char* clang_without_library = R"(/usr/bin/ld: cannot find -lbogus: No such file or directory
clang: error: linker command failed with exit code 1 (use -v to see invocation)
)";

constexpr const char* qemu_illegal_instruction = "qemu: uncaught target signal 4 (Illegal instruction) - core dumped\n";

constexpr const char* glibc_without_library = "./probe: error while loading shared libraries: libgone.so: cannot open "
                                              "shared object file: No such file or directory\n";

} // namespace

TEST_CASE("a failure is laid on the tool that reported it") {
  CHECK(failing_tool("gcc: error: unrecognized command-line option '-fbogus'\n", Stage::compile, "gcc") ==
        FailingTool::driver);
  CHECK(failing_tool("clang: error: unknown argument: '-fbogus'\n", Stage::compile, "clang-14") == FailingTool::driver);
  CHECK(failing_tool(gcc_without_stdio, Stage::compile, "gcc") == FailingTool::compiler);
  CHECK(failing_tool("as: unrecognized option '--bogus'\n", Stage::compile, "gcc") == FailingTool::assembler);
  CHECK(failing_tool("/usr/bin/as: unrecognized option '--bogus'\n"
                     "clang: error: assembler command failed with exit code 1 (use -v to see invocation)\n",
                     Stage::compile, "clang-14") == FailingTool::assembler);
  CHECK(failing_tool("a.c: Assembler messages:\na.c:1: Error: no such instruction: `vbogus %eax'\n", Stage::compile,
                     "gcc") == FailingTool::assembler);
  CHECK(failing_tool(clang_without_library, Stage::link, "clang-14") == FailingTool::linker);
}

TEST_CASE("a missing C library shows in headers, start files or the system library") {
  CHECK(reports_missing_c_library(gcc_without_stdio));
  CHECK(reports_missing_c_library("probe.c:1:10: fatal error: 'stdio.h' file not found\n"));
  CHECK(reports_missing_c_library(clang_without_features_h));
  CHECK(reports_missing_c_library("/usr/bin/ld: cannot find Scrt1.o: No such file or directory\n"));
  CHECK(reports_missing_c_library("ld64.lld: error: library not found for -lSystem\n"));
  CHECK_FALSE(reports_missing_c_library(clang_without_library));
}

TEST_CASE("a missing C++ header is told from a missing C header behind it") {
  CHECK(reports_missing_cstdio(clang_without_cstdio));
  CHECK(reports_missing_libstdcxx(clang_without_cstdio));
  CHECK_FALSE(reports_missing_cstdio(clang_without_features_h));
  CHECK_FALSE(reports_missing_libstdcxx(clang_without_features_h));
  CHECK_FALSE(reports_missing_libstdcxx(clang_without_library));
}

TEST_CASE("Clang's GCC installations are read from its verbose output") {
  const GccInstallations installations = read_gcc_installations(R"(Debian clang version 14.0.6
Target: x86_64-pc-linux-gnu
Thread model: posix
InstalledDir: /usr/bin
Found candidate GCC installation: /usr/bin/../lib/gcc/x86_64-linux-gnu/11
Found candidate GCC installation: /usr/bin/../lib/gcc/x86_64-linux-gnu/12
Selected GCC installation: /usr/bin/../lib/gcc/x86_64-linux-gnu/12
Candidate multilib: .;@m64
Selected multilib: .;@m64
)");
  CHECK(installations.candidates ==
        Words{"/usr/bin/../lib/gcc/x86_64-linux-gnu/11", "/usr/bin/../lib/gcc/x86_64-linux-gnu/12"});
  CHECK(installations.selected == "/usr/bin/../lib/gcc/x86_64-linux-gnu/12");
  CHECK(read_gcc_installations("Debian clang version 14.0.6\nThread model: posix\n").selected.empty());
}

TEST_CASE("a malformed operand is told from an unknown instruction") {
  CHECK(reports_malformed_operand("a.c:1: Error: `(%rax,%eax)' is not a valid base/index expression"));
  CHECK_FALSE(reports_malformed_operand("a.c:1: Error: no such instruction: `vbogus %eax'"));
}

TEST_CASE("nvcc's refusal of a host compiler is told from a missing one") {
  CHECK(reports_unsupported_host_compiler("crt/host_config.h:137:2: error: #error -- unsupported GNU version! gcc "
                                          "versions later than 15 are not supported!"));
  CHECK_FALSE(reports_unsupported_host_compiler("nvcc fatal   : Failed to preprocess host compiler properties."));
}

TEST_CASE("the reasons for which a program does not start are told apart") {
  CHECK(reports_forbidden_execution("env: './nx': Permission denied\n"));
  CHECK_FALSE(reports_forbidden_execution(glibc_without_library));

  CHECK(reports_illegal_instruction(qemu_illegal_instruction));
  CHECK_FALSE(reports_illegal_instruction(glibc_without_library));

  CHECK(reports_load_failure(glibc_without_library));
  CHECK(reports_load_failure("qemu-aarch64: Could not open '/lib/ld-linux-aarch64.so.1': No such file or directory\n"));
  CHECK_FALSE(reports_load_failure(qemu_illegal_instruction));
}

TEST_CASE("a phrase is found in any step of a result") {
  const Result result{.evidence = {{.output = clang_without_library}, {.output = gcc_without_stdio}}};
  CHECK(evidence_contains(result, "-lbogus"));
  CHECK(evidence_contains(result, "stdio.h"));
  CHECK_FALSE(evidence_contains(result, "omp.h"));
}
