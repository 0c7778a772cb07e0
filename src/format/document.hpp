#pragma once

#include "format/fields.hpp"

namespace buildprobe {

/// One parsed probe or profile file, the user's or a built-in one, with its format and top-level keys checked.
class Document {
public:
  static Document from_disk(const std::string& path);
  /// `path` must be one of `builtin_files()`.
  static Document from_builtin(const std::string& path);
  /// Relative paths in `text` start beside `path`.
  Document(std::string path, std::string_view text, bool builtin);

  Fields root() const { return {root_, path_}; }
  bool builtin() const { return builtin_; }
  const std::string& path() const { return path_; }
  /// A path written in this file, as the user would name it from the working folder, or as a built-in one.
  std::string beside(const std::string& path) const;
  /// Likewise, but absolute for the user's files.
  std::string locate(const std::string& path) const;

private:
  std::string path_;
  bool builtin_;
  TomlValue root_;
};

std::optional<std::string_view> builtin_content(std::string_view path);

} // namespace buildprobe
