#include "toolchain/messages/lines.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_blank_or_underline(std::string_view line) { return line.find_first_not_of(" \t^~") == std::string::npos; }

bool has_gutter(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" +0123456789");
  return first != std::string::npos && line[first] == '|';
}

bool only_gives_context(std::string_view line) {
  const std::string_view text = trim(line);
  const bool names_includer =
      starts_with_any(text, {"In file included from ", "from "}) && (text.ends_with(':') || text.ends_with(','));
  const bool names_function =
      text.ends_with(':') && contains_any(text, {": In ", ": in function ", ": At top level", ": At global scope"});
  const bool counts = text.ends_with(" generated.") && text.find_first_of(decimal_digits) == 0;
  // Flang announces its errors, and names the constructs around each.
  const bool frames_errors =
      starts_with_any(text, {"error: Could not parse ", "error: Could not scan ", "error: Semantic errors in "}) ||
      contains(text, ": in the context: ");
  return names_includer || names_function || counts || frames_errors;
}

/// The length of `file:12:3: `, `file(12,3): ` or `file(12) : ` at the start of the line; 0 if there is none.
std::size_t position_length(std::string_view line) {
  const std::size_t end = line.find(": ");
  if (end == std::string::npos)
    return 0;
  std::string_view head = trim(line.substr(0, end));
  const bool in_brackets = head.ends_with(')');
  head.remove_suffix(in_brackets ? 1 : 0);
  const std::size_t opener = head.find_last_not_of("0123456789,");
  const bool has_number = opener != std::string::npos && opener > 0 && opener + 1 < head.size();
  // A fault in a -D or -include is located in "<command line>", and is the flag's.
  if (!has_number || head[opener] != (in_brackets ? '(' : ':') || contains(head, "<command"))
    return 0;
  return end + 2;
}

/// Tells `include/a.h` and `-I/x` from `input/output`.
bool looks_like_path(std::string_view word) {
  const std::size_t slash = word.find_first_of("/\\");
  if (slash == std::string::npos)
    return false;
  const bool starts_like_one = slash == 0 || word.substr(0, slash).find_first_of(".-=:'\"`") != std::string::npos;
  return starts_like_one || word.find_first_of("./\\", slash + 1) != std::string::npos;
}

/// Capitals and then four digits, such as C1083.
bool is_message_code(std::string_view word) {
  constexpr std::size_t digits_in_code = 4;
  const std::size_t number = std::min(word.find_first_of(decimal_digits), word.size());
  return is_one_of(word.substr(0, number), {"C", "D", "LNK"}) && word.size() == number + digits_in_code &&
         word.find_first_not_of(decimal_digits, number) == std::string::npos;
}

/// gfortran puts the position on a line of its own, then quotes the source, and then says what is wrong.
bool is_lone_position(std::string_view line) {
  return line.ends_with(':') && position_length(std::string(line) + " ") == line.size() + 1;
}

bool has_capital_label(std::string_view text) {
  return starts_with_any(text, {"Error: ", "Warning: ", "Fatal Error: "});
}

} // namespace

std::string MessageLine::placed_text() const {
  return std::string(position_above).append(position_above.empty() ? "" : " ").append(trim(whole));
}

std::vector<MessageLine> message_lines(std::string_view output) {
  const std::vector<std::string_view> all = split_lines(output);
  std::vector<MessageLine> lines;
  std::string_view lone_position;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const std::string_view text = all[index];
    // Before version 17, Clang quotes a line of source with no gutter, and only the line under it tells.
    const bool is_underlined =
        index + 1 < all.size() && is_blank_or_underline(all[index + 1]) && contains(all[index + 1], "^");
    if (is_underlined || is_blank_or_underline(text) || has_gutter(text) || only_gives_context(text))
      continue;
    if (is_lone_position(text)) {
      lone_position = text;
      continue;
    }
    const std::string_view above = std::exchange(lone_position, {});
    const bool was_placed = !above.empty() && (has_capital_label(text) || text.starts_with("note: "));
    const std::size_t position = was_placed ? 0 : position_length(text);
    MessageLine& line = lines.emplace_back(MessageLine{text, was_placed || position > 0});
    if (was_placed)
      line.position_above = above;
    for (const std::string_view word : split(text.substr(position), ' ')) {
      if (const std::string_view bare = word.substr(0, word.find(':')); line.code.empty() && is_message_code(bare))
        line.code = bare;
      if (!looks_like_path(word))
        line.words.append(word).append(" ");
    }
    // gfortran's labels have capitals. So have the assembler's, whose files are not Fortran.
    const bool is_placed_in_fortran = position > 0 && contains(to_lower(text.substr(0, position)), ".f");
    if (was_placed || text.starts_with("f951: ") || (is_placed_in_fortran && has_capital_label(line.words)))
      for (const std::string_view label : {"Fatal Error: ", "Error: ", "Warning: "})
        line.words = replace_all(line.words, label, to_lower(label));
  }
  return lines;
}

} // namespace buildprobe
