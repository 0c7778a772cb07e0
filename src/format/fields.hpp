#pragma once

#include "format/toml.hpp"
#include "model/names.hpp"
#include "model/profile.hpp"

namespace buildprobe {

/// Typed access to one TOML table. A wrong type is an InputError at its line; a missing key gives an empty value.
/// The table and the file's name must outlive it.
class Fields {
public:
  Fields(const TomlValue& table, const std::string& file);

  /// Refuses any other key, with a suggestion. `what` names the table, as in "a probe".
  void allow_only(std::initializer_list<std::string_view> keys, std::string_view what) const;
  /// Refuses a file without `format`, or of a format newer than ours.
  void check_format() const;

  const TomlValue* find(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  const std::string& key() const { return table_->key; }
  const std::string& file() const { return *file_; }
  Location where() const { return {*file_, table_->line}; }
  /// Of the key if it is there, else of the table.
  Location where(std::string_view key) const;

  std::string text(std::string_view key) const;
  std::string required_text(std::string_view key) const;
  Sourced sourced(std::string_view key) const { return {text(key), where(key)}; }
  bool boolean(std::string_view key, bool fallback = false) const;
  int integer(std::string_view key, int fallback, int least, int most) const;
  std::optional<double> number(std::string_view key) const;
  Words words(std::string_view key) const;
  Words words_of(const TomlValue& list, std::string_view key) const;
  std::vector<Sourced> sourced_words(std::string_view key) const;
  const std::vector<TomlValue>& list(std::string_view key) const;
  Fields table(std::string_view key) const;
  /// The members of the table at `key`, each a table.
  std::vector<Fields> named_tables(std::string_view key) const;
  /// The elements of the list at `key`, each a table.
  std::vector<Fields> listed_tables(std::string_view key) const;
  const std::vector<TomlValue>& members() const { return table_->items; }

  /// The index of the key's text among `choices`.
  std::size_t choice(std::string_view key, const Words& choices) const;
  template <class Enum>
  Enum named(std::string_view key, Enum fallback) const {
    if (!has(key))
      return fallback;
    return static_cast<Enum>(choice(key, names_of<Enum>()));
  }

  [[noreturn]] void refuse_type(const TomlValue& value, std::string_view key, std::string_view wanted) const;

private:
  const TomlValue* typed(std::string_view key, TomlValue::Type type, std::string_view wanted) const;
  std::vector<Fields> tables_among(const std::vector<TomlValue>& values, std::string_view key) const;

  const TomlValue* table_;
  const std::string* file_;
};

/// The newest `format` of probe files, profiles and resolved profiles that we read, and the one that we write.
inline constexpr int current_format = 1;

} // namespace buildprobe
