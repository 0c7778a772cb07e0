// Most compilers go on after a flag that they ignore, and say so in a warning that has no position in the source.
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/lines.hpp"

namespace buildprobe {

Words general_warnings(std::string_view output) {
  Words warnings;
  for (const std::string_view line : split_lines(output)) {
    const bool warns = contains_any(
        line, {"warning:", "warning D", "warning LNK", "warning :", "(ignoring ", "note: unrecognized command"});
    if (warns && !is_quotation(line) && !has_source_position(line) && !is_launcher_message(line) &&
        !line.starts_with("lto-wrapper"))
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

bool says_flag_is_unused(std::string_view complaint) { return contains(complaint, "unused during compilation"); }

Cause cause_of_complaint(std::string_view complaint) {
  return contains_any(complaint, {"unknown", "unrecogni"}) ? Cause::unknown_flag : Cause::ignored_flag;
}

bool calls_flag_unknown(std::string_view output, const std::string& flag) {
  const std::string quoted = "'" + flag + "'";
  return contains_any(output, {"unrecognized command-line option " + quoted, "unknown warning option " + quoted,
                               "unknown argument: " + quoted});
}

bool says_flag_is_for_another_language(std::string_view complaint) { return contains(complaint, " is valid for "); }

bool quotes_flag(std::string_view output, const std::string& flag) {
  return contains_any(output, {"'" + flag + "'", ": " + flag + ":"});
}

bool credits_warning_to(std::string_view output, const std::string& flag) { return contains(output, flag + "]"); }

} // namespace buildprobe
