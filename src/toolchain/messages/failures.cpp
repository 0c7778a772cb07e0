// A tool's exit status says only that it failed. Whether that is a verdict on the input ("no such header") or a fault
// of the machine ("no space left") decides between "no" and "error", and only the messages tell them apart. The first
// message that names a cause counts, since later ones are mostly its consequences.
#include "toolchain/messages.hpp"
#include "toolchain/messages/lines.hpp"

#include <algorithm>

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
                             "invalid feature modifier",
                             "unknown value",
                             "unrecognized debug",
                             "does not support '-",
                             "invalid integral value",
                             "unknown directive",
                             "Unknown diagnostic option",
                             "Only -std="});
}

bool speaks_of_missing_tool(const MessageLine& line) {
  // The last two quote a path, which `words` lacks.
  return contains_any(line.words, {"cannot find 'ld'", "invalid linker name", "unable to execute command: Executable",
                                   "unable to execute command: program not"}) ||
         (!line.has_position && contains_any(line.whole, {"cannot execute '", "LLVMgold.so"}));
}

bool speaks_of_missing_header(std::string_view words) {
  // gfortran's for an INCLUDE, a USE and a SUBMODULE, and Flang's for all of them.
  return contains_any(words,
                      {"open included file", "Cannot open module file", "has not been generated", "' was not found"}) ||
         contains(words, "file not found") || (contains(words, "include file") && contains(words, "not found")) ||
         (contains(words, "fatal error") && contains(words, "No such file"));
}

bool speaks_of_missing_library(std::string_view words) {
  return contains_any(words, {"cannot find ", "unable to find library", "library not found", "cannot open ",
                              "could not open ", "framework not found", "cannot read spec file"}) ||
         (contains_any(words, {"library '", "framework '"}) && contains(words, "not found"));
}

struct CodeMeaning {
  Cause cause;
  std::string_view codes;
};

/// From Microsoft's reference of messages. The text after a code is in the language of the installation.
constexpr CodeMeaning code_meanings[] = {{Cause::missing_header, "C1083"},
                                         {Cause::unknown_flag, "D8003 D8004 D8016 D8021 LNK1117 LNK1146"},
                                         {Cause::missing_library, "LNK1104 LNK1181"},
                                         {Cause::missing_symbol, "LNK1120 LNK2001 LNK2019"}};
/// Internal errors.
constexpr std::string_view crash_codes = "C1001 C1907 LNK1000";
/// No heap, no disk, a tool that cannot be started, or a lost program database or its server.
constexpr std::string_view machine_fault_codes = "C1002 C1033 C1041 C1060 C1076 C1085 C1088 C1090 C1902 C3859 D8027 "
                                                 "D8037 D8040 D8050 LNK1102 LNK1106 LNK1180 LNK1201 LNK1318";

bool has_code_among(const MessageLine& line, std::string_view codes) {
  return !line.code.empty() && contains(codes, line.code);
}

Cause cause_in(const MessageLine& line, Stage stage) {
  const std::string& words = line.words;
  for (const auto& [cause, codes] : code_meanings)
    if (has_code_among(line, codes))
      return cause;
  if (speaks_of_missing_tool(line))
    return Cause::missing_tool;
  if (contains(line.whole, "<inline asm>") ||
      contains_any(words, {"Assembler messages", "invalid instruction mnemonic", "instruction requires:"}))
    return Cause::assembler_rejects;
  if (contains_any(words, {"warning:", "note:"}))
    return Cause::none;
  // GNU ld gives "bad value" as the reason for many a failure.
  if (!line.has_position && speaks_of_unknown_flag(words) &&
      !contains_any(words, {"final link failed", "error adding symbols"}))
    return starts_with_any(line.whole, {"as:", "/usr/bin/as:"}) ? Cause::assembler_rejects : Cause::unknown_flag;
  if (stage != Stage::link)
    return speaks_of_missing_header(words) ? Cause::missing_header : Cause::none;
  if (speaks_of_missing_library(words))
    return Cause::missing_library;
  if (contains_any(words, {"undefined reference", "undefined symbol", "Undefined symbols", "unresolved external"}))
    return Cause::missing_symbol;
  return Cause::none;
}

/// `lower` is the line's words in lower case.
bool speaks_of_machine(const MessageLine& line, std::string_view lower) {
  if (has_code_among(line, machine_fault_codes))
    return true;
  // The source can put any words into an #error or an assertion. The compiler's own faults there are fatal.
  if (line.has_position && !starts_with_any(lower, {"fatal error", "internal compiler error"}))
    return false;
  // The kernel ends a process that takes too much memory with signal 9.
  const bool was_stopped =
      contains_any(lower, {"killed", "terminated signal", "signal 9 ", "signal 15 ", "command: terminated"});
  return (was_stopped && contains_any(lower, {"signal", "command", "program"})) ||
         (!contains(lower, "#error") &&
          contains_any(lower,
                       {"out of memory", "memory exhausted", "cannot allocate memory", "no space left on device",
                        "disk quota exceeded", "too many open files", "resource temporarily unavailable",
                        "input/output error", "file size limit exceeded", "std::bad_alloc", "time limit exceeded",
                        "error while loading shared libraries", "cannot create temporary file", "ccache: error",
                        "text file busy", "stale file handle", "license server", "license checkout"}));
}

bool speaks_of_crash(const MessageLine& line, std::string_view lower) {
  if (has_code_among(line, crash_codes) || lower.starts_with("internal compiler error"))
    return true;
  return !line.has_position &&
         contains_any(lower, {"internal compiler error", "signal terminated program", "terminated with signal",
                              "failed due to signal", "please submit a", "died due to signal", "segmentation fault"});
}

/// Whether the line repeats a flag, its value, or the name of a library or object that the command has.
bool names_part_of_command(const MessageLine& line, Stage stage, const Words& words) {
  // A linker names the source that an object came from.
  if (stage == Stage::link && contains_any(line.whole, {"probe.c", "probe.F90", "probe.o"}))
    return true;
  constexpr std::size_t shortest_telling = 3; // `-c` and `-o` are in every command.
  const auto is_named = [&](const std::string& word) {
    const std::string value = word.substr(word.find_last_of("=,") + 1);
    return word.starts_with('-') && word.size() >= shortest_telling &&
           (contains(line.whole, word) || contains(line.whole, "'" + value + "'"));
  };
  return std::any_of(words.begin(), words.end(), is_named);
}

bool speaks_of_failure(std::string_view lower) {
  return contains_any(lower, {"error", "fatal", "undefined", "unrecogni", "unknown", "invalid", "unsupported",
                              "not supported", "cannot find", "not found", "sorry, unimplemented"});
}

/// Whether the start of a message places it in a source of ours, or in the assembly made of one. A folder of the user's
/// may have "probe" in its name too.
bool is_in_our_source(std::string_view place) {
  const std::string_view name = place.substr(place.find_last_of("/\\") + 1);
  return name.starts_with("probe") || contains(name, " probe") ||
         contains_any(place, {"builtin/probes/", ".s:", "{standard input}"});
}

} // namespace

Failure kind_of_failure(std::string_view output, Stage stage, const Words& words) {
  bool crashed = false;
  bool has_verdict = false;
  bool complains = false;
  for (const MessageLine& line : message_lines(output)) {
    const std::string lower = to_lower(line.words);
    if (speaks_of_machine(line, lower))
      return Failure::machine_fault;
    crashed = crashed || speaks_of_crash(line, lower);
    // A warning about the source or a flag may come before a fault that has nothing to do with either.
    if (starts_with_any(lower, {"warning", "note", "remark"}) || contains_any(lower, {": warning", ": note"})) {
      complains = complains || contains_any(lower, {"[-werror", "treated as error"});
      continue;
    }
    const Cause cause = cause_in(line, stage);
    // A tool that is missing may be there at the next attempt.
    has_verdict = has_verdict ||
                  (cause != Cause::missing_tool && (cause != Cause::none || line.has_position || !line.code.empty() ||
                                                    names_part_of_command(line, stage, words)));
    complains = complains || speaks_of_failure(lower);
  }
  if (crashed)
    return Failure::crash;
  if (has_verdict)
    return Failure::verdict;
  return complains ? Failure::unexplained : Failure::machine_fault;
}

bool shows_tool_fault(std::string_view output) {
  const Failure kind = kind_of_failure(output, Stage::link, {});
  return kind == Failure::crash || kind == Failure::machine_fault;
}

bool shows_stopped_build(std::string_view output) {
  return contains_any(output, {"Killed", "Terminated", "Interrupt", "interrupt"});
}

Cause classify_failure(std::string_view output, Stage stage) {
  bool rejected_before = false;
  for (const MessageLine& line : message_lines(output)) {
    const Cause cause = cause_in(line, stage);
    // A header that is missing after the compiler has rejected something else is not why it failed.
    if (cause != Cause::none && !(cause == Cause::missing_header && rejected_before))
      return cause;
    rejected_before =
        rejected_before || (line.has_position && line.words.starts_with("error: ") && !contains(line.words, "#error"));
  }
  return Cause::compiler_rejects;
}

std::string decisive_line(std::string_view output) {
  constexpr std::size_t longest = 300; // It becomes a one-line reason, and a C++ message can run to pages.
  const std::vector<MessageLine> lines = message_lines(output);
  auto decisive = std::find_if(lines.begin(), lines.end(), [](const MessageLine& line) {
    return contains_any(line.words,
                        {"error", "Error", "fatal", "undefined", "cannot find", "unrecognized", "plugin needed"}) &&
           !contains_any(line.words, {"warning:", "note:", "linker command failed", "ld returned"});
  });
  if (decisive == lines.end())
    decisive = lines.begin();
  return lines.empty() ? "" : decisive->placed_text().substr(0, longest);
}

std::string decisive_words(std::string_view output) {
  std::string line = decisive_line(output);
  for (const std::string_view mark : {"error: ", "Error: ", "undefined reference"}) {
    const std::size_t at = line.find(mark);
    if (at == std::string::npos || !is_in_our_source(line.substr(0, at)))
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
