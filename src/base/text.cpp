#include "base/text.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace buildprobe {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

/// The digits that `version` starts with, less leading zeros. Moves `version` on to its next part.
std::string_view take_version_part(std::string_view& version) {
  std::string_view digits = version.substr(0, version.find_first_not_of("0123456789"));
  if (const auto dot = version.find('.'); dot != std::string_view::npos)
    version.remove_prefix(dot + 1);
  else
    version = {};
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

/// Counts insertions, deletions, replacements and swaps of neighbours. It keeps three rows of the usual table, since a
/// swap looks two rows back.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> above(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replacements = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replacements});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

bool backslash_escapes(char next, char open_quote) {
  if (open_quote == '\'')
    return false;
#ifdef _WIN32
  // Here a backslash separates folders, so it escapes nothing but a quote.
  return next == '"' || (next == '\'' && open_quote == 0);
#else
  return open_quote == 0 || next == '"' || next == '\\' || next == '$' || next == '`' || next == '\n';
#endif
}

} // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    if (c >= 'A' && c <= 'Z')
      c = static_cast<char>(c - 'A' + 'a');
  return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  result += text;
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  auto lines = split(text, '\n');
  if (lines.back().empty())
    lines.pop_back();
  for (auto& line : lines)
    if (line.ends_with('\r'))
      line.remove_suffix(1);
  return lines;
}

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (const auto& word : words) {
    if (&word != words.data())
      text += separator;
    text += word;
  }
  return text;
}

std::optional<long long> parse_integer(std::string_view text) {
  long long number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size())
    return std::nullopt;
  return number;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_ascii_digit(text[0]) && std::all_of(text.begin(), text.end(), [](char c) {
    return c == '_' || is_ascii_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](std::string_view start) { return text.starts_with(start); });
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

bool has_word(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

void append_new(Words& words, const Words& more) {
  for (const auto& word : more)
    if (!has_word(words, word))
      words.push_back(word);
}

Words concat(Words first, const Words& second) {
  append(first, second);
  return first;
}

Words split_words(std::string_view text, const Location& where) {
  Words words;
  bool in_word = false;
  char open_quote = 0;
  const auto word = [&]() -> std::string& {
    if (!in_word)
      words.emplace_back();
    in_word = true;
    return words.back();
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && i + 1 < text.size() && backslash_escapes(text[i + 1], open_quote)) {
      ++i;
      if (text[i] != '\n')
        word() += text[i];
    } else if (open_quote != 0 && c == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (c == '"' || c == '\'')) {
      open_quote = c;
      word();
    } else if (open_quote == 0 && (c == ' ' || c == '\t' || c == '\n' || c == '\r')) {
      in_word = false;
    } else {
      word() += c;
    }
  }
  if (open_quote != 0)
    throw InputError(where, format_text("unclosed quote ({}) in: {}", open_quote, text));
  return words;
}

// On a mismatch, the latest `*` takes one more character and matching starts again after it. Earlier stars need never
// be revisited, so no pattern takes exponential time.
bool glob_matches(std::string_view pattern, std::string_view text) {
  std::size_t p = 0;
  std::size_t t = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_end = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (after_star != 0) {
      p = after_star;
      t = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

int compare_versions(std::string_view left, std::string_view right) {
  while (!left.empty() || !right.empty()) {
    const auto a = take_version_part(left);
    const auto b = take_version_part(right);
    if (a.size() != b.size())
      return a.size() < b.size() ? -1 : 1;
    if (a != b)
      return a < b ? -1 : 1;
  }
  return 0;
}

std::string suggestion(std::string_view misspelt, const Words& names) {
  constexpr std::size_t longest_name = 200; // The edit distance takes quadratic time.
  constexpr std::size_t letters_per_typo = 3;
  constexpr std::size_t most_typos = 3;
  if (misspelt.size() > longest_name)
    return "";
  const std::string typed = to_lower(misspelt);
  const std::string* nearest = nullptr;
  std::size_t least = std::clamp<std::size_t>(typed.size() / letters_per_typo, 1, most_typos) + 1;
  for (const auto& name : names) {
    const std::string lower = to_lower(name);
    const bool lacks_only_prefix = lower.ends_with("." + typed) || lower.ends_with("_" + typed);
    const std::size_t distance = lacks_only_prefix ? 1 : edit_distance(typed, lower);
    const bool is_shorter_tie = distance == least && nearest != nullptr && name.size() < nearest->size();
    if ((distance < least || is_shorter_tie) && name != misspelt) {
      least = distance;
      nearest = &name;
    }
  }
  if (nearest == nullptr)
    return "";
  return format_text("; did you mean '{}'?", *nearest);
}

} // namespace buildprobe
