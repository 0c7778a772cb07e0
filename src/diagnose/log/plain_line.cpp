#include "diagnose/log/plain_line.hpp"

#include "base/escapes.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool is_stamp_word(std::string_view word) {
  return word.find_first_not_of("0123456789:.,-+/TZ[]#>") == std::string_view::npos &&
         word.find_first_of("0123456789") != std::string_view::npos;
}

} // namespace

std::string_view plain_line(std::string_view line, std::string& buffer) {
  constexpr std::size_t absent = std::string_view::npos;
  if (line.find('\x1B') == absent && line.find('\xE2') == absent && line.find('`') == absent &&
      line.find('\xC2') == absent)
    return line;
  buffer.resize(line.size());
  std::size_t size = 0;
  for (std::size_t index = 0; index < line.size();) {
    const char byte = line[index];
    if (byte == '\x1B') {
      index += escape_sequence_length(line.substr(index));
    } else if (byte == '\xE2' && is_one_of(line.substr(index + 1, 2), {"\x80\x98", "\x80\x99"})) {
      buffer[size++] = '\'';
      index += 3;
    } else if (byte == '\xC2' && line.substr(index + 1, 1) == "\xA0") {
      buffer[size++] = ' ';
      index += 2;
    } else {
      buffer[size++] = byte == '`' ? '\'' : byte;
      ++index;
    }
  }
  return {buffer.data(), size};
}

std::string_view without_ci_prefix(std::string_view line) {
  for (line = trim(line);; line = trim(line)) {
    const std::size_t space = line.find(' ');
    if (line.starts_with("##[") && contains(line, "]"))
      line.remove_prefix(line.find(']') + 1);
    else if (space != std::string_view::npos && is_stamp_word(line.substr(0, space)))
      line.remove_prefix(space);
    else
      return line;
  }
}

} // namespace buildprobe
