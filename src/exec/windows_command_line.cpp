// Windows gives a program one string, which the program's C runtime splits into words. This is the inverse of that
// splitting. A batch file goes through cmd.exe instead, which has more special characters and no escape for some.
#include "exec/windows_command_line.hpp"

#include "base/format.hpp"

namespace buildprobe {
namespace {

/// Backslashes are plain text, except that those before a quote must be doubled.
std::string in_double_quotes(std::string_view word, std::string_view escaped_quote) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"')
      quoted.append(backslashes, '\\').append(escaped_quote);
    else
      quoted += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::string quoted_line(const Words& words, std::string_view special, std::string_view escaped_quote) {
  Words quoted;
  for (const auto& word : words) {
    if (word.empty() || word.find_first_of(special) != std::string::npos)
      quoted.push_back(in_double_quotes(word, escaped_quote));
    else
      quoted.push_back(word);
  }
  return join(quoted, " ");
}

} // namespace

// MinGW's and Cygwin's runtimes expand unquoted wildcards, and take single quotes as quotes.
std::string windows_command_line(const Words& words) { return quoted_line(words, " \t\n\v\"'*?", "\\\""); }

std::optional<std::string> batch_file_arguments(const Words& words) {
  const std::string line = quoted_line(words, " \t\v\"'*?&|<>^(),;=!", "\"\"");
  if (contains_any(line, {"%", "\n", "\r"}))
    return std::nullopt;
  return format_text("/d /v:off /s /c \"{}\"", line);
}

} // namespace buildprobe
