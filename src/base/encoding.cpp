#include "base/encoding.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void append_code_point(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (unsigned left = trailing; left > 0; --left)
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& file) {
  if (bytes.size() % 2 != 0)
    throw InputError({file}, "this UTF-16 text ends in half a character; save it as UTF-8");
  const auto unit = [&](std::size_t at) {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return static_cast<char32_t>(big_endian ? first * 256 + second : second * 256 + first);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00U) == 0xD800U && at + 2 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00U) {
      at += 2;
      code = 0x10000U + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    } else if ((code & 0xF800U) == 0xD800U) {
      code = 0xFFFD;
    }
    append_code_point(text, code);
  }
  return text;
}

} // namespace

std::string decode_text(std::string bytes, const std::string& file) {
  if (bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4)) || bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4)))
    throw InputError({file}, "this is UTF-32 text; save it as UTF-8");
  const auto zero_at = [&](std::size_t at) { return at < bytes.size() && bytes[at] == '\0'; };
  const bool little = bytes.starts_with("\xFF\xFE") || (!zero_at(0) && zero_at(1) && !zero_at(2) && zero_at(3));
  const bool big = bytes.starts_with("\xFE\xFF") || (zero_at(0) && !zero_at(1) && zero_at(2) && !zero_at(3));
  if (little || big)
    bytes = from_utf16(bytes, big, file);
  if (bytes.starts_with("\xEF\xBB\xBF"))
    bytes.erase(0, 3);
  if (const auto nul = std::find(bytes.begin(), bytes.end(), '\0'); nul != bytes.end())
    throw InputError({file, 1 + static_cast<int>(std::count(bytes.begin(), nul, '\n'))},
                     "this is not a text file: it holds a NUL byte");
  if (!contains(bytes, "\r"))
    return bytes;
  return contains(bytes, "\n") ? replace_all(bytes, "\r\n", "\n") : replace_all(bytes, "\r", "\n");
}

} // namespace buildprobe
