#include "format/toml.hpp"

#include "base/quote.hpp"

#include <algorithm>

// toml++ asserts on some malformed input before it reports it, and under NDEBUG assumes that the assertion holds.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
#define TOML_MAX_NESTED_VALUES 32
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace buildprobe {
namespace {

constexpr int max_key_parts = 32;

std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool spans_lines = text.substr(start, 3) == triple;
  for (std::size_t at = start + (spans_lines ? 3 : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\')
      ++at;
    else if (!spans_lines && (text[at] == quote || text[at] == '\n'))
      return at;
    else if (text[at] == quote && text.substr(at, 3) == triple)
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
  }
  return text.size();
}

/// The parser limits nested values but not dotted keys, whose tables it frees by recursion.
void refuse_long_keys(std::string_view text, const std::string& file) {
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'')
      at = end_of_toml_string(text, at);
    else if (letter == '#')
      at = std::min(text.find('\n', at), text.size()) - 1;
    else if (letter == '\n' || letter == ',' || letter == '=')
      dots = 0;
    else if (letter == '.' && ++dots >= max_key_parts) {
      const std::string_view before = text.substr(0, at);
      throw InputError({file, 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'))},
                       "a key has more than " + std::to_string(max_key_parts) + " parts");
    }
  }
}

TomlValue take_node(toml::node& node) {
  using Type = TomlValue::Type;
  TomlValue value;
  value.line = static_cast<int>(node.source().begin.line);
  if (auto* table = node.as_table()) {
    value.items.reserve(table->size());
    for (auto&& [key, member] : *table) {
      value.items.push_back(take_node(member));
      value.items.back().key = key.str();
    }
  } else if (auto* list = node.as_array()) {
    value.type = Type::list;
    value.items.reserve(list->size());
    for (toml::node& element : *list)
      value.items.push_back(take_node(element));
  } else if (auto* text = node.as_string()) {
    value.type = Type::text;
    value.text = std::move(text->get());
  } else if (const auto* integer = node.as_integer()) {
    value.type = Type::integer;
    value.integer = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value.type = Type::real;
    value.real = real->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.type = Type::boolean;
    value.integer = boolean->get() ? 1 : 0;
  } else {
    value.type = Type::date;
  }
  return value;
}

} // namespace

TomlValue parse_toml(std::string_view text, const std::string& file) {
  refuse_long_keys(text, file);
  try {
    toml::table root = toml::parse(text);
    return take_node(root);
  } catch (const toml::parse_error& error) {
    throw InputError({file, static_cast<int>(error.source().begin.line)},
                     "not valid TOML: " + replace_all(error.description(), "Error while parsing ", "in this "));
  }
}

std::string quote_toml(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(text)) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\')
      quoted += {'\\', letter};
    else if (letter == '\n')
      quoted += "\\n";
    else if (code < ' ' || code == 0x7f)
      quoted += {'\\', 'u', '0', '0', "0123456789ABCDEF"[code / 16], "0123456789ABCDEF"[code % 16]};
    else
      quoted += letter;
  }
  return quoted + '"';
}

} // namespace buildprobe
