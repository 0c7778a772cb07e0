#include "toolchain/messages/sources.hpp"

#include "toolchain/messages.hpp"
#include "toolchain/messages/lines.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The names that a message has in quotes, or else all its words.
Words names_in_message(std::string_view message) {
  Words names;
  const std::vector<std::string_view> parts = split(message, '\'');
  for (std::size_t index = 1; index < parts.size(); index += 2)
    names.emplace_back(parts[index]);
  if (names.empty())
    for (const std::string_view word : split(message, ' '))
      names.emplace_back(word.substr(0, word.find(':')));
  return names;
}

/// As in `float32x4_t`, `vint8m1_t` and `vld1q_u8_x4`: Arm and RISC-V spell the type of a lane into their names.
bool names_vector_lanes(std::string_view name) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (std::size_t at = 1; at + 1 < name.size(); ++at) {
    const bool counts_lanes = name.ends_with("_t") && (name[at] == 'x' || name[at] == 'm') && is_digit(name[at - 1]) &&
                              is_digit(name[at + 1]);
    const bool types_lanes = starts_with_any(name, {"v", "sv"}) && is_digit(name[at + 1]) &&
                             (name[at - 1] == '_' || name[at - 1] == 'b') && contains("sufpb", name.substr(at, 1));
    if (counts_lanes || types_lanes)
      return true;
  }
  return name.starts_with("sv") && name.ends_with("_t");
}

} // namespace

// Names with a leading underscore are the implementation's, which covers x86 and the compilers' builtins.
bool is_name_of_intrinsic(const std::string& name) {
  return starts_with_any(name, {"_", "vec_", "vector", "arm_", "riscv_", "wasm_", "altivec.h"}) ||
         name.ends_with("intrin.h") || names_vector_lanes(name);
}

std::optional<std::string> first_complaint_in(std::string_view output, std::string_view file) {
  for (const MessageLine& line : message_lines(output)) {
    const std::size_t position_end = line.whole.find(": ");
    if (!line.has_position || !contains(line.whole.substr(0, position_end), file))
      continue;
    const std::string_view message = line.whole.substr(position_end + 2);
    if (starts_with_any(message, {"warning", "error", "fatal error"}))
      return std::string(trim(message.substr(message.find(':') + 1)));
  }
  return std::nullopt;
}

std::string first_source_warning(std::string_view output) {
  for (const MessageLine& line : message_lines(output))
    if (line.has_position && to_lower(line.words).starts_with("warning"))
      return line.placed_text();
  return {};
}

bool says_member_is_missing(std::string_view error) {
  return contains_any(error, {"no member named", "field not found", "error C2039"});
}

bool says_argument_count_is_wrong(std::string_view complaint) {
  return contains_any(complaint, {"wrong number of arguments", "attribute takes ", "attribute requires exactly"});
}

const Words& target_refusals() {
  // "Not supported" alone is also said of a wrong place or a wrong argument.
  static const Words phrases{"this target",          "current target",
                             "this configuration",   "this platform",
                             "this machine",         "supported on ",
                             "only available on",    "hasn't implemented",
                             "needs target feature", "needs isa option",
                             "requires the '-m",     "requires ISA extension",
                             "builtin requires",     "processor does not support",
                             "unrecognized opcode",  "unrecognizable insn",
                             "Cannot select"};
  return phrases;
}

bool says_target_lacks_it(std::string_view complaint) {
  return std::any_of(target_refusals().begin(), target_refusals().end(),
                     [&](const std::string& phrase) { return contains(complaint, phrase); });
}

std::optional<std::string> target_refusal_in(std::string_view output) {
  constexpr std::string_view label = "rror: "; // The assembler's has a capital.
  for (const std::string_view line : split_lines(output))
    if (const std::size_t at = line.find(label); at != std::string::npos && says_target_lacks_it(line.substr(at)))
      return std::string(trim(line.substr(at + label.size())));
  return std::nullopt;
}

std::optional<MissingInclude> missing_include(std::string_view output) {
  for (const MessageLine& line : message_lines(output)) {
    if (classify_failure(line.whole, Stage::compile) != Cause::missing_header)
      continue;
    const std::size_t label = line.whole.find("error");
    const std::string_view message =
        line.whole.substr(line.whole.find(": ", label == std::string::npos ? 0 : label) + 1);
    MissingInclude missing;
    if (const std::size_t end = message.find(": No such file"); end != std::string::npos && !contains(message, "'"))
      missing.header = trim(message.substr(0, end));
    else
      missing.header = names_in_message(message).front();
    if (line.has_position && line.position_above.empty()) {
      // The position is `file:12:3`, `file:12` or `file(12,3)`, and the file may start with a drive.
      const std::string_view position = line.whole.substr(0, line.whole.find(": "));
      const std::size_t end = position.ends_with(')') ? position.rfind('(') : position.find(':', 2);
      const std::string_view numbers = position.substr(std::min(end, position.size() - 1) + 1);
      missing.file = position.substr(0, end);
      missing.line = static_cast<int>(parse_integer(numbers.substr(0, numbers.find_first_of(":,)"))).value_or(0));
    }
    return missing;
  }
  return std::nullopt;
}

bool blames_intrinsics(std::string_view output) {
  const std::string line = decisive_line(output);
  if (contains_any(line, {"target specific option", "target feature", "ISA extension",
                          "intrin.h:", "arm_neon.h:", "arm_sve.h:", "'asm'", "inline asm", "instruction"}))
    return true;
  const std::size_t label = line.find("error: ");
  const Words names = names_in_message(replace_all(line.substr(label == std::string::npos ? 0 : label), "`", "'"));
  return std::any_of(names.begin(), names.end(), is_name_of_intrinsic);
}

} // namespace buildprobe
