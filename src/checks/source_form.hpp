#pragma once

#include "base/text.hpp"

// Reads just enough of a check's source to tell whether it can share a compile with others.
//
// Sources that are preprocessor lines and then one `main` can share: the lines stand once, and each `main` becomes a
// function of another name. This is no C parser. It accepts only text whose shape no macro or flag can change, and
// refuses at the first doubt, which costs a compile of its own and never an answer. Pure.
namespace buildprobe {

/// A source that is preprocessor lines and then one `main`, whose meaning does not depend on its name or its place.
struct SourceForm {
  std::string prelude;
  std::string parameters; ///< As written between the brackets of `main`.
  std::string main;       ///< The whole function.
  bool takes_arguments = false;
};

std::optional<SourceForm> source_form(const std::string& code);

/// The code with its comments and the insides of its literals blanked, or nothing if a compiler's options could change
/// where they end.
std::optional<std::string> blanked(std::string code);
/// How much of blanked code is preprocessor lines before any other; nothing if that ends within an `#if`, or never.
std::optional<std::size_t> prelude_length(std::string_view code);
bool in_identifier(char c);

/// An `#include <...>` line for each.
std::string include_lines(const Words& headers);
/// The headers of the `#include <...>` lines that open the source, before any other line that could skip them.
Words opening_headers(const std::string& code);

/// Whether `name` occurs in `text` as a whole identifier.
bool mentions(std::string_view text, std::string_view name);

} // namespace buildprobe
