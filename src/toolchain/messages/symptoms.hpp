#pragma once

#include "model/result.hpp"

// The phrases by which `doctor` recognises a particular fault in what a compiler, assembler, linker or loader printed
// under LC_ALL=C. A phrase only suggests which experiment to try: callers confirm a cause by changing the flags. Pure.
namespace buildprobe {

enum class FailingTool { driver, compiler, assembler, linker };

/// Which of the programs behind one compile or link command refused its input. `driver_name` is the file name of the
/// program that was started, with which it signs its own messages.
FailingTool failing_tool(std::string_view output, Stage stage, std::string_view driver_name);

/// Whether a build of a program that needs only <stdio.h> or <cstdio> failed for want of the C library's headers or
/// start files, or of the whole SDK. A missing <cstdio> counts too, since an absent sysroot shows that way in C++.
bool reports_missing_c_library(std::string_view output);
/// Whether Clang did not find <cstdio> itself, rather than a C header that it includes.
bool reports_missing_cstdio(std::string_view output);
/// Whether Clang did not find <cstdio>, or the linker did not find libstdc++.
bool reports_missing_libstdcxx(std::string_view output);

/// The GCC folders from which Clang could take libstdc++ and the start files, spelt as it prints them.
struct GccInstallations {
  Words candidates;
  std::string selected; ///< Empty if it uses none.
};
/// Reads the output of `clang -v`.
GccInstallations read_gcc_installations(std::string_view output);

/// Whether the assembler objects to an operand's form, rather than to an instruction that it does not know.
bool reports_malformed_operand(std::string_view line);
/// Whether this is the `#error` with which CUDA's headers refuse a version of the host compiler.
bool reports_unsupported_host_compiler(std::string_view line);

/// Whether a program did not start because its file may not be executed. `errors` is `Outcome::errors`.
bool reports_forbidden_execution(std::string_view errors);
/// Whether a shell, an emulator or glibc's loader says that the CPU lacks an instruction that the program needs.
bool reports_illegal_instruction(std::string_view errors);
/// Whether the loader of glibc, musl or macOS, or QEMU, could not find a library, a symbol or the loader itself.
bool reports_load_failure(std::string_view errors);

/// Whether the output of a result's steps holds `phrase`, such as the `match` of a probe's own symptom.
bool evidence_contains(const Result& result, std::string_view phrase);

} // namespace buildprobe
