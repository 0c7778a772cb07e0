#include "base/quote.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace buildprobe {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// The length of the well-formed UTF-8 sequence that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  auto end = text.begin();
  if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, text.end())))
    return 0;
  return static_cast<std::size_t>(end - text.begin());
}

/// Whether a terminal may take this UTF-8 character for a command: those below space, DEL, and U+0080 to U+009F.
bool is_terminal_control(std::string_view character) {
  if (character == "\n" || character == "\t")
    return false;
  return character < " " || (character >= "\x7F" && character <= "\xC2\x9F");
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
  return format_text("'{}'", replace_all(without_nul(text), "'", "'\\''"));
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
  return format_text("'{}'", escaped);
}

std::string quote_cmake(std::string_view text) { return format_text("\"{}\"", escape_cmake(text)); }

std::string quote_cmake_list(const Words& elements) {
  Words escaped;
  for (const auto& element : elements)
    escaped.push_back(replace_all(escape_cmake(element), ";", "\\;"));
  return format_text("\"{}\"", join(escaped, ";"));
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
      literal += format_text("\\{:03o}", byte); // A hexadecimal escape would swallow the digits that follow it.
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
    std::string_view delimiter = "'";
    std::size_t end = rest.find('\'');
    if (end == 0) {
      // Between triple quotes, a piece must not end in a quote, so it takes the text after the quotes along.
      delimiter = "'''";
      end = rest.find_first_of("'\\", rest.find_first_not_of('\''));
    }
    const std::string_view piece = rest.substr(0, end);
    std::string literal = format_text("{0}{1}{0}", delimiter, piece);
    // Meson replaces @DIRNAME@ before it parses, so the string is cut in two before the last @.
    for (const std::string name : {"DIRNAME", "GLOBAL_SOURCE_ROOT"})
      literal = replace_all(literal, name + "@", format_text("{0}{1} + {1}@", name, delimiter));
    pieces.push_back(literal);
    rest.remove_prefix(piece.size());
  }
  if (pieces.empty())
    return "''";
  return join(pieces, " + ");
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
  const auto is_printable_ascii = [](char c) { return c >= ' ' && c <= '~'; };
  std::string escaped;
  while (!text.empty()) {
    const auto plain =
        static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_printable_ascii) - text.begin());
    const std::size_t length = plain > 0 ? plain : utf8_length(text);
    if (plain == 0 && (length == 0 || is_terminal_control(text.substr(0, length)))) {
      escaped += format_text("\\x{:02x}", static_cast<unsigned char>(text[0]));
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
    if (length == 0) {
      valid += replacement_character;
      text.remove_prefix(1);
    } else {
      valid += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return valid;
}

} // namespace buildprobe
