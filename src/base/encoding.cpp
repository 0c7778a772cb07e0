#include "base/encoding.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <iterator>

namespace buildprobe {
namespace {

std::u16string utf16_units(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    auto low = static_cast<unsigned char>(bytes[at]);
    auto high = static_cast<unsigned char>(bytes[at + 1]);
    if (big_endian)
      std::swap(low, high);
    units += static_cast<char16_t>(high << 8 | low);
  }
  return units;
}

/// A surrogate without its partner becomes U+FFFD. Boost's `utf_to_utf` would silently drop it, and the next character
/// too, which may be a closing quote.
std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& file) {
  namespace utf = boost::locale::utf;
  constexpr utf::code_point replacement = 0xFFFD;
  if (bytes.size() % 2 != 0)
    throw InputError({file}, "this UTF-16 text ends in half a character; save it as UTF-8");
  const std::u16string units = utf16_units(bytes, big_endian);
  std::string text;
  for (auto next = units.begin(); next != units.end();) {
    const auto start = next;
    utf::code_point code = utf::utf_traits<char16_t>::decode(next, units.end());
    if (!utf::is_valid_codepoint(code)) {
      code = replacement;
      next = start + 1;
    }
    utf::utf_traits<char>::encode(code, std::back_inserter(text));
  }
  return text;
}

} // namespace

std::string decode_text(std::string bytes, const std::string& file) {
  if (bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4)) || bytes.starts_with(std::string_view("\0\0\xFE\xFF", 4)))
    throw InputError({file}, "this is UTF-32 text; save it as UTF-8");
  // Without a byte order mark, UTF-16 shows in its first two characters: in ASCII, every other byte is zero.
  const auto zero_at = [&](std::size_t at) { return at < bytes.size() && bytes[at] == '\0'; };
  const bool little = bytes.starts_with(utf16_little_bom) || (!zero_at(0) && zero_at(1) && !zero_at(2) && zero_at(3));
  const bool big = bytes.starts_with(utf16_big_bom) || (zero_at(0) && !zero_at(1) && zero_at(2) && !zero_at(3));
  if (little || big)
    bytes = from_utf16(bytes, big, file);
  if (bytes.starts_with(utf8_bom))
    bytes.erase(0, utf8_bom.size());
  if (const auto nul = std::find(bytes.begin(), bytes.end(), '\0'); nul != bytes.end())
    throw InputError({file, 1 + static_cast<int>(std::count(bytes.begin(), nul, '\n'))},
                     "this is not a text file: it holds a NUL byte");
  if (!contains(bytes, "\r"))
    return bytes;
  // A lone carriage return ends a line only in a file that has no line feed at all.
  if (contains(bytes, "\n"))
    return replace_all(bytes, "\r\n", "\n");
  return replace_all(bytes, "\r", "\n");
}

} // namespace buildprobe
