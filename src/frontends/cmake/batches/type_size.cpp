#include "frontends/cmake/batches/type_size.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view size_string_start = "{'I', 'N', 'F', 'O',";

} // namespace

std::optional<SourceForm> type_size_form(const std::string& code) {
  constexpr std::string_view size = "#define SIZE (sizeof(";
  const auto start = code.find(size);
  const auto plain = blanked(code);
  if (start == std::string::npos || !plain || prelude_length(*plain) != code.find("static char info_size[]", start) ||
      !contains(code, size_string_start))
    return std::nullopt;
  // A type that is more than a name could define something.
  const auto type = code.substr(start + size.size(), code.find("))\n", start) - start - size.size());
  if (!std::all_of(type.begin(), type.end(),
                   [](char c) { return in_identifier(c) || c == ' ' || c == '*' || c == ':'; }) ||
      contains(type, "SIZE"))
    return std::nullopt;
  return SourceForm{code.substr(0, start), "int, char**", code.substr(start), true};
}

std::string labelled_size(const std::string& main, const std::string& label) {
  std::string letters = "{";
  for (const char c : label + "=")
    letters += std::string{'\'', c, '\'', ','};
  const auto text = replace_all(main, size_string_start, letters + std::string(size_string_start.substr(1)));
  return replace_all(text, "info_size", label + "size") + "\n#undef SIZE\n";
}

std::string labelled_strings(std::string_view program, const std::string& label) {
  std::string strings;
  for (auto at = program.find(label + "="); at != std::string_view::npos; at = program.find(label + "=", at + 1)) {
    const auto rest = program.substr(at + label.size() + 1);
    strings += std::string(rest.substr(0, rest.find('\0'))) + "\n";
  }
  return strings;
}

} // namespace buildprobe::cmake
