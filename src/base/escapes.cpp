#include "base/escapes.hpp"

#include <algorithm>

namespace buildprobe {

std::size_t escape_sequence_length(std::string_view text) {
  std::size_t length = 2;
  if (text.starts_with("\x1B[")) {
    // Colours and cursor movement: parameters, then one letter.
    while (length < text.size() && text[length] < '@')
      ++length;
    ++length;
  } else if (text.starts_with("\x1B]")) {
    // Links and titles end with a bell, or with an escape and a backslash.
    length = std::min(text.find_first_of("\a\x1B", length), text.size());
    length += text.substr(length).starts_with('\x1B') ? 2U : 1U;
  } else if (text.starts_with("\x1B(")) {
    length = 3; // One letter chooses a character set.
  }
  return std::min(length, text.size());
}

std::string strip_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t escape = text.find('\x1B'); escape != std::string::npos; escape = text.find('\x1B')) {
    plain += text.substr(0, escape);
    text.remove_prefix(escape);
    text.remove_prefix(escape_sequence_length(text));
  }
  return plain += text;
}

} // namespace buildprobe
