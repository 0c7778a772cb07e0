#pragma once

#include "base/text.hpp"

// TOML as plain values that know their line, and checked access to them. Only toml.cpp sees the parser.
namespace buildprobe {

struct TomlValue {
  enum class Type { text, integer, real, boolean, list, table, date };
  Type type = Type::table;
  int line = 0;
  std::string key; ///< Of a table's member.
  std::string text;
  long long integer = 0; ///< A boolean too.
  double real = 0;
  std::vector<TomlValue> items; ///< A list's elements, or a table's members sorted by key.
};

/// An InputError names `file` and the line.
TomlValue parse_toml(std::string_view text, const std::string& file);

/// A string literal on one line. Invalid UTF-8 is replaced.
std::string quote_toml(std::string_view text);

} // namespace buildprobe
