#pragma once

#include "base/text.hpp"

// Reads just enough of a check's source to tell whether it can share a compile with others. Pure.
namespace buildprobe::cmake {

/// A source that is preprocessor lines and then one `main`, whose meaning does not depend on its name or its place.
struct SourceForm {
  std::string prelude;
  std::string parameters; ///< As written between the brackets of `main`.
  std::string main;       ///< The whole function.
  bool takes_arguments = false;
};

std::optional<SourceForm> source_form(const std::string& code);

/// For the source of check_type_size, whose `main` is then all from the definition of SIZE on.
std::optional<SourceForm> type_size_form(const std::string& code);
/// Makes that part put `label` in front of the string that holds the size, and leave no name behind.
std::string labelled_size(const std::string& main, const std::string& label);
/// The strings of a program that start with the label, without it, a line each.
std::string labelled_strings(std::string_view program, const std::string& label);

/// The headers of the `#include <...>` lines that open the source, before any other line that could skip them.
Words opening_headers(const std::string& code);

/// Whether `name` occurs in `text` as a whole identifier.
bool mentions(std::string_view text, std::string_view name);

} // namespace buildprobe::cmake
