#include "toolchain/messages.hpp"

#include <cctype>

namespace buildprobe {
namespace {

/// Lines that quote source text or underline it say nothing of their own.
bool is_quotation(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" 0123456789");
  return first == std::string::npos || line[first] == '|' || line[first] == '^';
}

/// Whether the line starts as `file:12:` or `file(12)` does.
bool has_source_position(std::string_view line) {
  const std::string_view head = line.substr(0, line.find(": "));
  for (std::size_t index = 1; index + 1 < head.size(); ++index)
    if ((head[index] == ':' || head[index] == '(') && std::isdigit(static_cast<unsigned char>(head[index + 1])) != 0)
      return !contains(head, "<command");
  return false;
}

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
  return contains_any(line, {"undefined reference", "undefined symbol", "Undefined symbols", "unresolved external"})
             ? Cause::missing_symbol
             : Cause::none;
}

std::string symbol_after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string::npos)
    return {};
  std::string_view rest = line.substr(at + mark.size());
  rest.remove_prefix(std::min(rest.find_first_not_of(" :`'\""), rest.size()));
  return std::string(rest.substr(0, rest.find_first_of(" '\"@")));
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

Cause classify_failure(std::string_view output, Stage stage) {
  bool rejected_before = false;
  for (const std::string_view line : split_lines(output)) {
    const Cause cause = is_quotation(line) ? Cause::none : cause_in(line, stage);
    if (cause != Cause::none && !(cause == Cause::missing_header && rejected_before))
      return cause;
    rejected_before =
        rejected_before || (has_source_position(line) && contains(line, ": error: ") && !contains(line, "#error"));
  }
  return Cause::compiler_rejects;
}

std::string decisive_line(std::string_view output) {
  constexpr std::size_t longest = 300;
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

Words general_warnings(std::string_view output) {
  Words warnings;
  for (const std::string_view line : split_lines(output)) {
    const bool warns = contains_any(
        line, {"warning:", "warning D", "warning LNK", "warning :", "(ignoring ", "note: unrecognized command"});
    if (warns && !is_quotation(line) && !has_source_position(line) &&
        !starts_with_any(line, {"distcc", "ccache", "sccache", "ICECC", "lto-wrapper"}))
      append_new(warnings, {std::string(line)});
  }
  return warnings;
}

Words flag_complaints(std::string_view output) {
  Words complaints;
  for (const std::string& line : general_warnings(output))
    if (contains_any(line,
                     {"ignor", "unknown", "unrecogni", "unused", "not supported", "unsupported", "conflicts with",
                      "valid for", "no effect", "no longer supported", "not implemented for", "does nothing",
                      "not compatible", "incompatible with", "only useful", "requires", "obsolete", "invalid value"}) &&
        !contains(line, "in statically linked"))
      complaints.push_back(line);
  return complaints;
}

Words undefined_symbols(std::string_view output, bool leading_underscore) {
  Words symbols;
  for (const std::string_view line : split_lines(output)) {
    std::string symbol = symbol_after(line, "undefined reference to");
    const bool spelt_as_in_c = !symbol.empty();
    for (const std::string_view mark : {"undefined symbol", "unresolved external symbol"})
      if (symbol.empty())
        symbol = symbol_after(line, mark);
    if (symbol.empty() && line.ends_with("\", referenced from:"))
      symbol = symbol_after(line, " \"");
    if (leading_underscore && !spelt_as_in_c && symbol.starts_with('_'))
      symbol.erase(0, 1);
    if (!symbol.empty())
      append_new(symbols, {symbol});
  }
  return symbols;
}

} // namespace buildprobe
