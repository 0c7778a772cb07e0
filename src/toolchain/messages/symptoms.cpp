#include "toolchain/messages/symptoms.hpp"

#include "toolchain/messages.hpp"

namespace buildprobe {

FailingTool failing_tool(std::string_view output, Stage stage, std::string_view driver_name) {
  // A message that is not about a line of source starts with the name of the program that prints it.
  const std::string line = decisive_line(output);
  const std::string_view speaker = std::string_view(line).substr(0, line.find(": "));

  const bool assembler_speaks = speaker == "as" || speaker.ends_with("/as") || speaker.ends_with("-as");
  if (assembler_speaks || classify_failure(output, stage) == Cause::assembler_rejects ||
      contains(output, "assembler command failed"))
    return FailingTool::assembler;

  // Clang signs as "clang" whatever it was called by. With "command failed" it only passes on another tool's failure.
  const bool driver_speaks = speaker == driver_name || speaker.starts_with("clang");
  if (driver_speaks && !contains(line, "command failed"))
    return FailingTool::driver;
  return stage == Stage::link ? FailingTool::linker : FailingTool::compiler;
}

bool reports_missing_c_library(std::string_view output) {
  const bool lacks_headers =
      contains_any(output, {"stdio.h: No such", "'stdio.h' file not found", "'cstdio' file not found", "features.h",
                            "bits/libc-header-start.h"});
  const bool lacks_start_files = contains_any(output, {"crt1.o", "crti.o", "crt0.o"});
  const bool lacks_apple_sdk =
      contains_any(output, {"-lSystem", "'System'", "no such sysroot", "invalid active developer path"});
  return lacks_headers || lacks_start_files || lacks_apple_sdk;
}

bool reports_missing_cstdio(std::string_view output) { return contains(output, "cstdio' file"); }

bool reports_missing_libstdcxx(std::string_view output) {
  return contains_any(output, {"'cstdio' file not found", "-lstdc++"});
}

GccInstallations read_gcc_installations(std::string_view output) {
  GccInstallations installations;
  for (const std::string_view line : split_lines(output)) {
    const std::string_view folder = trim(line.substr(line.find(':') + 1));
    if (line.starts_with("Selected GCC installation:"))
      installations.selected = folder;
    if (line.starts_with("Found candidate GCC installation:"))
      installations.candidates.emplace_back(folder);
  }
  return installations;
}

bool reports_malformed_operand(std::string_view line) { return contains(line, "is not a valid"); }

bool reports_unsupported_host_compiler(std::string_view line) {
  return contains(line, "unsupported") && contains(line, "version");
}

bool reports_forbidden_execution(std::string_view errors) {
  return contains_any(errors, {"Permission denied", "not an executable"});
}

bool reports_illegal_instruction(std::string_view errors) {
  return contains_any(errors, {"Illegal instruction", "CPU ISA level"});
}

bool reports_load_failure(std::string_view errors) {
  return contains_any(errors, {"loading shared librar", "not found (required by", "symbol lookup error", "dyld",
                               "Could not open", "Error relocating"});
}

bool evidence_contains(const Result& result, std::string_view phrase) {
  std::string output;
  for (const Step& step : result.evidence)
    output += step.output;
  return contains(output, phrase);
}

} // namespace buildprobe
