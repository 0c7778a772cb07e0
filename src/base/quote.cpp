#include "base/quote.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// The length of the well-formed UTF-8 sequence that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80)
    return 1;
  const bool overlong = lead < 0xC2 || (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
  const bool surrogate = lead == 0xED && byte(1) >= 0xA0;
  const bool too_high = lead > 0xF4 || (lead == 0xF4 && byte(1) >= 0x90);
  if (overlong || surrogate || too_high)
    return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t i = 1; i < length; ++i)
    if ((byte(i) & 0xC0) != 0x80)
      return 0;
  return length;
}

/// Shells and CMake have no way to hold a NUL.
std::string without_nul(std::string_view text) {
  return replace_all(text, std::string_view("\0", 1), replacement_character);
}

std::string escape_cmake(std::string_view text) {
  std::string escaped;
  for (const char c : without_nul(text)) {
    switch (c) {
    case '\n': escaped += "\\n"; break;
    case '\r': escaped += "\\r"; break;
    case '\t': escaped += "\\t"; break;
    case '\\':
    case '"':
    case '$':
    case '@': // A script for `cmake -C` runs under the old policies, which expand @NAME@.
      escaped += {'\\', c};
      break;
    default: escaped += c;
    }
  }
  return escaped;
}

} // namespace

std::string quote_shell(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!text.empty() && text[0] != '=' && text.find_first_not_of(plain) == std::string_view::npos)
    return std::string(text);
  return "'" + replace_all(without_nul(text), "'", "'\\''") + "'";
}

std::string quote_command(const Words& words) {
  std::string line;
  for (const auto& word : words) {
    if (!line.empty())
      line += ' ';
    line += quote_shell(word);
  }
  return line;
}

std::string quote_powershell(std::string_view text) {
  std::string escaped = valid_utf8(without_nul(text));
  // PowerShell also ends a string at each of the typographic single quotes.
  for (const std::string quote : {"'", "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9A", "\xE2\x80\x9B"})
    escaped = replace_all(escaped, quote, quote + quote);
  return "'" + escaped + "'";
}

std::string quote_cmake(std::string_view text) { return '"' + escape_cmake(text) + '"'; }

std::string quote_cmake_list(const Words& elements) {
  Words escaped;
  for (const auto& element : elements)
    escaped.push_back(replace_all(escape_cmake(element), ";", "\\;"));
  return '"' + join(escaped, ";") + '"';
}

std::string quote_c(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool may_start_trigraph = c == '?' && literal.back() == '?';
    if (c == '"' || c == '\\' || may_start_trigraph)
      literal += {'\\', c};
    else if (c == '\n')
      literal += "\\n";
    else if (byte < ' ' || byte > '~')
      literal += {'\\', "0123"[byte / 64], "01234567"[byte / 8 % 8], "01234567"[byte % 8]};
    else
      literal += c;
  }
  return literal + '"';
}

// Machine files have no escapes. A backslash is plain text between single quotes, a quote only between triple ones,
// and `+` joins the two kinds.
std::string quote_meson(std::string_view text) {
  const std::string valid = valid_utf8(without_nul(text));
  if (valid.ends_with('\'') || contains_any(valid, {"\n", "\r", "'\\", "'''"}))
    throw InputError("a Meson machine file has no way to hold the text " + quote_c(text));
  Words pieces;
  for (std::string_view rest = valid; !rest.empty();) {
    const bool has_quote = rest[0] == '\'';
    const auto piece =
        rest.substr(0, has_quote ? rest.find_first_of("'\\", rest.find_first_not_of('\'')) : rest.find('\''));
    const std::string delimiter = has_quote ? "'''" : "'";
    std::string literal = delimiter;
    literal.append(piece).append(delimiter);
    for (const std::string name : {"DIRNAME", "GLOBAL_SOURCE_ROOT"}) // Meson replaces @DIRNAME@ before it parses.
      literal =
          replace_all(literal, name + "@", std::string(name).append(delimiter).append(" + ").append(delimiter) + "@");
    pieces.push_back(literal);
    rest.remove_prefix(piece.size());
  }
  return pieces.empty() ? "''" : join(pieces, " + ");
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char c : valid_utf8(without_nul(text))) {
    switch (c) {
    case '&': escaped += "&amp;"; break;
    case '<': escaped += "&lt;"; break;
    case '>': escaped += "&gt;"; break;
    case '"': escaped += "&quot;"; break;
    case '\'': escaped += "&#39;"; break;
    case '\r': escaped += "&#13;"; break;
    default: escaped += c;
    }
  }
  return escaped;
}

std::string escape_terminal(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    const bool low_control = (lead < ' ' && lead != '\n' && lead != '\t') || lead == 0x7F;
    const bool high_control = length == 2 && lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    if (length == 0 || low_control || high_control) {
      escaped += {'\\', 'x', "0123456789abcdef"[lead / 16], "0123456789abcdef"[lead % 16]};
      text.remove_prefix(1);
    } else {
      escaped += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return escaped;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    valid += length == 0 ? replacement_character : text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return valid;
}

} // namespace buildprobe
