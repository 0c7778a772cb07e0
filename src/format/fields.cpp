#include "format/fields.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

const TomlValue& empty_toml_table() {
  static const TomlValue empty;
  return empty;
}

const char* type_in_words(TomlValue::Type type) {
  constexpr const char* names[] = {"a string", "a whole number", "a fraction", "true or false",
                                   "a list",   "a table",        "a date"};
  return names[static_cast<std::size_t>(type)];
}

} // namespace

Fields::Fields(const TomlValue& table, const std::string& file) : table_(&table), file_(&file) {}

void Fields::allow_only(std::initializer_list<std::string_view> keys, std::string_view what) const {
  for (const TomlValue& member : table_->items) {
    if (is_one_of(member.key, keys))
      continue;
    const Words known(keys.begin(), keys.end());
    std::string hint = suggestion(member.key, known);
    if (hint.empty())
      hint = "; its keys are " + join(known, ", ");
    throw InputError({*file_, member.line}, format_text("unknown key '{}' in {}{}", member.key, what, hint));
  }
}

void Fields::check_format() const {
  const TomlValue* format = typed("format", TomlValue::Type::integer, "a whole number");
  if (format == nullptr)
    throw InputError({*file_, 1}, format_text("the file must start with `format = {}`", current_format));
  if (format->integer > current_format)
    throw InputError(where("format"), format_text("format {} needs a newer buildprobe; this one reads format {}",
                                                  format->integer, current_format));
  if (format->integer < 1)
    throw InputError(where("format"), format_text("there is no such format; write `format = {}`", current_format));
}

const TomlValue* Fields::find(std::string_view key) const {
  for (const TomlValue& member : table_->items)
    if (member.key == key)
      return &member;
  return nullptr;
}

Location Fields::where(std::string_view key) const {
  const TomlValue* value = find(key);
  const int line = value != nullptr ? value->line : table_->line;
  return {*file_, line};
}

void Fields::refuse_type(const TomlValue& value, std::string_view key, std::string_view wanted) const {
  throw InputError({*file_, value.line}, format_text("'{}' takes {}, not {}", key, wanted, type_in_words(value.type)));
}

const TomlValue* Fields::typed(std::string_view key, TomlValue::Type type, std::string_view wanted) const {
  const TomlValue* value = find(key);
  if (value != nullptr && value->type != type)
    refuse_type(*value, key, wanted);
  return value;
}

std::string Fields::text(std::string_view key) const {
  const TomlValue* value = typed(key, TomlValue::Type::text, "a string");
  if (value == nullptr)
    return "";
  return value->text;
}

std::string Fields::required_text(std::string_view key) const {
  std::string value = text(key);
  if (!has(key))
    throw InputError(where(key), format_text("'{}' is missing", key));
  if (trim(value).empty())
    throw InputError(where(key), format_text("'{}' is empty", key));
  return value;
}

bool Fields::boolean(std::string_view key, bool fallback) const {
  const TomlValue* value = typed(key, TomlValue::Type::boolean, "true or false");
  if (value == nullptr)
    return fallback;
  return value->integer != 0;
}

int Fields::integer(std::string_view key, int fallback, int least, int most) const {
  const TomlValue* value = typed(key, TomlValue::Type::integer, "a whole number");
  if (value == nullptr)
    return fallback;
  if (value->integer < least || value->integer > most)
    throw InputError(where(key), format_text("'{}' must be from {} to {}", key, least, most));
  return static_cast<int>(value->integer);
}

std::optional<double> Fields::number(std::string_view key) const {
  const TomlValue* value = find(key);
  if (value == nullptr)
    return std::nullopt;
  if (value->type == TomlValue::Type::integer)
    return static_cast<double>(value->integer);
  return typed(key, TomlValue::Type::real, "a number")->real;
}

Words Fields::words_of(const TomlValue& list, std::string_view key) const {
  if (list.type != TomlValue::Type::list)
    refuse_type(list, key, "a list of strings");
  Words words;
  words.reserve(list.items.size());
  for (const TomlValue& item : list.items) {
    if (item.type != TomlValue::Type::text)
      refuse_type(item, key, "strings");
    words.push_back(item.text);
  }
  return words;
}

Words Fields::words(std::string_view key) const {
  const TomlValue* value = find(key);
  if (value == nullptr)
    return {};
  return words_of(*value, key);
}

std::vector<Sourced> Fields::sourced_words(std::string_view key) const {
  std::vector<Sourced> sourced;
  for (std::string& word : words(key))
    sourced.push_back({std::move(word), {*file_, list(key)[sourced.size()].line}});
  return sourced;
}

const std::vector<TomlValue>& Fields::list(std::string_view key) const {
  const TomlValue* value = typed(key, TomlValue::Type::list, "a list");
  if (value == nullptr)
    return empty_toml_table().items;
  return value->items;
}

Fields Fields::table(std::string_view key) const {
  const TomlValue* value = typed(key, TomlValue::Type::table, "a table");
  if (value == nullptr)
    return {empty_toml_table(), *file_};
  return {*value, *file_};
}

std::vector<Fields> Fields::tables_among(const std::vector<TomlValue>& values, std::string_view key) const {
  std::vector<Fields> tables;
  for (const TomlValue& value : values) {
    if (value.type != TomlValue::Type::table) {
      const std::string wanted = value.key.empty() ? "tables" : format_text("tables such as [{}.NAME]", key);
      refuse_type(value, key, wanted);
    }
    tables.emplace_back(value, *file_);
  }
  return tables;
}

std::vector<Fields> Fields::named_tables(std::string_view key) const { return tables_among(table(key).members(), key); }

std::vector<Fields> Fields::listed_tables(std::string_view key) const { return tables_among(list(key), key); }

std::size_t Fields::choice(std::string_view key, const Words& choices) const {
  const std::string given = text(key);
  const auto found = std::find(choices.begin(), choices.end(), given);
  if (found != choices.end())
    return static_cast<std::size_t>(found - choices.begin());
  Words shown = choices;
  std::erase(shown, "");
  throw InputError(where(key), format_text("'{}' is no {}; choose from {}{}", given, key, join(shown, ", "),
                                           suggestion(given, shown)));
}

} // namespace buildprobe
