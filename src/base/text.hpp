#pragma once

#include "base/error.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace buildprobe {

/// The words of a command line, or any other list of strings.
using Words = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Keeps empty parts. The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines without their LF or CRLF; a final line break adds no empty line. The views point into `text`.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const Words& words, std::string_view separator);
std::optional<long long> parse_integer(std::string_view text);
/// A C identifier.
bool is_identifier(std::string_view text);

bool contains(std::string_view text, std::string_view part);
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

bool has_word(const Words& words, std::string_view word);
void append(Words& words, const Words& more);
/// Appends those of `more` that `words` lacks.
void append_new(Words& words, const Words& more);
Words concat(Words first, const Words& second);

/// Splits as the host's shell splits words, and expands nothing. An unclosed quote is an InputError at `where`.
Words split_words(std::string_view text, const Location& where = {});
/// `*` matches any text and `?` one character.
bool glob_matches(std::string_view pattern, std::string_view text);
/// Orders dotted versions by number: 9.1 < 10, and 12 == 12.0.0. Negative, zero or positive.
int compare_versions(std::string_view left, std::string_view right);
/// "; did you mean 'NAME'?" for the nearest plausible name, or "".
std::string suggestion(std::string_view misspelt, const Words& names);

} // namespace buildprobe
