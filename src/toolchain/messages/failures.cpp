// A tool's exit status says only that it failed. Whether that is a verdict on the input ("no such header") or a fault
// of the machine ("no space left") decides between "no" and "error", and only the messages tell them apart. The first
// message that names a cause counts, since later ones are mostly its consequences.
#include "toolchain/messages.hpp"
#include "toolchain/messages/lines.hpp"

namespace buildprobe {
namespace {

bool speaks_of_unknown_flag(std::string_view line) {
  return contains_any(line, {"unrecognized command",
                             "unrecognized option",
                             "unrecognised option",
                             "unknown argument",
                             "unknown option",
                             "unsupported option",
                             "invalid option",
                             "unrecognized argument",
                             "unsupported argument",
                             "unknown warning option",
                             "bad value",
                             "invalid value",
                             "invalid arch",
                             "unknown target CPU",
                             "Unknown option",
                             ": no option",
                             "D8021",
                             "invalid feature modifier",
                             "unknown value",
                             "unrecognized debug",
                             "does not support '-",
                             "invalid integral value",
                             "unknown directive"});
}

bool speaks_of_missing_tool(std::string_view line) {
  return contains_any(line, {"cannot find 'ld'", "invalid linker name", "unable to execute command: Executable",
                             "unable to execute command: program not", "cannot execute '", "LLVMgold.so"});
}

bool speaks_of_missing_header(std::string_view line) {
  return contains_any(line, {"file not found", "C1083"}) ||
         (contains(line, "include file") && contains(line, "not found")) ||
         (contains(line, "fatal error") && contains(line, "No such file"));
}

bool speaks_of_missing_library(std::string_view line) {
  return contains_any(line, {"cannot find ", "unable to find library", "library not found", "cannot open ", "LNK1104",
                             "LNK1181", "could not open ", "framework not found", "cannot read spec file"}) ||
         (contains(line, "library '") && contains(line, "not found"));
}

Cause cause_in(std::string_view line, Stage stage) {
  if (speaks_of_missing_tool(line))
    return Cause::missing_tool;
  if (contains_any(line,
                   {"Assembler messages", "<inline asm>", "invalid instruction mnemonic", "instruction requires:"}))
    return Cause::assembler_rejects;
  if (contains_any(line, {"warning:", "note:"}))
    return Cause::none;
  if (!has_source_position(line) && speaks_of_unknown_flag(line))
    return starts_with_any(line, {"as:", "/usr/bin/as:"}) ? Cause::assembler_rejects : Cause::unknown_flag;
  if (stage != Stage::link)
    return speaks_of_missing_header(line) ? Cause::missing_header : Cause::none;
  if (speaks_of_missing_library(line))
    return Cause::missing_library;
  if (contains_any(line, {"undefined reference", "undefined symbol", "Undefined symbols", "unresolved external"}))
    return Cause::missing_symbol;
  return Cause::none;
}

} // namespace

bool shows_tool_fault(std::string_view output) {
  bool has_verdict = false;
  for (const std::string_view line : split_lines(output)) {
    if (is_quotation(line))
      continue;
    const std::string text = to_lower(line);
    if (contains_any(text, {"internal compiler error", "signal terminated program", "terminated with signal",
                            "failed due to signal", "please submit a", "died due to signal", "c1001", "c1060"}))
      return true;
    if (!contains(text, "#error") &&
        contains_any(text, {"out of memory", "memory exhausted", "cannot allocate memory", "no space left on device",
                            "disk quota exceeded", "too many open files", "resource temporarily unavailable",
                            "input/output error", "segmentation fault", "file size limit exceeded", "std::bad_alloc",
                            "error while loading shared libraries", "cannot create temporary file", "ccache: error",
                            "text file busy", "stale file handle", "license server", "license checkout"}))
      return true;
    has_verdict = has_verdict ||
                  contains_any(text, {"error", "fatal", "undefined", "unrecogni", "unknown", "invalid", "unsupported",
                                      "not supported", "cannot find", "not found", "sorry, unimplemented"});
  }
  return !has_verdict;
}

bool shows_stopped_build(std::string_view output) {
  return contains_any(output, {"Killed", "Terminated", "Interrupt", "interrupt"});
}

Cause classify_failure(std::string_view output, Stage stage) {
  bool rejected_before = false;
  for (const std::string_view line : split_lines(output)) {
    const Cause cause = is_quotation(line) ? Cause::none : cause_in(line, stage);
    // A header that is missing after the compiler has rejected something else is not why it failed.

    if (cause != Cause::none && !(cause == Cause::missing_header && rejected_before))
      return cause;
    rejected_before =
        rejected_before || (has_source_position(line) && contains(line, ": error: ") && !contains(line, "#error"));
  }
  return Cause::compiler_rejects;
}

std::string decisive_line(std::string_view output) {
  constexpr std::size_t longest = 300; // It becomes a one-line reason, and a C++ message can run to pages.
  std::string_view first;
  for (const std::string_view line : split_lines(output)) {
    if (is_quotation(line))
      continue;
    const bool decides = contains_any(line, {"error", "Error", "fatal", "undefined", "cannot find", "unrecognized"});
    if (decides && !contains_any(line, {"warning:", "note:"}))
      return std::string(trim(line).substr(0, longest));
    if (first.empty())
      first = line;
  }
  return std::string(trim(first).substr(0, longest));
}

std::string decisive_words(std::string_view output) {
  std::string line = decisive_line(output);
  for (const std::string_view mark : {"error: ", "Error: ", "undefined reference"}) {
    const std::size_t at = line.find(mark);
    if (at == std::string::npos || !contains_any(line.substr(0, at), {"probe", ".s:", "{standard input}"}))
      continue;
    const bool is_label = mark.ends_with(' ');
    return line.substr(is_label ? at + mark.size() : at);
  }
  return line;
}

bool names_missing_header(std::string_view words, const std::string& header) {
  return words.starts_with(header + ":") || contains(words, "'" + header + "'");
}

std::optional<std::string> error_directive(std::string_view output, std::string_view start) {
  for (const std::string_view line : split_lines(output))
    if (const std::size_t at = line.find(start); at != std::string::npos && contains(line, "error"))
      return replace_all(line.substr(at), "\"", "");
  return std::nullopt;
}

} // namespace buildprobe
