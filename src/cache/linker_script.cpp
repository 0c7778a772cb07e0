// A script names files after INCLUDE, INPUT, GROUP and STARTUP, but also bare, among the sections of an output section,
// and an included file can start in the middle of any of these. So the grammar is not followed: every word is taken for
// a file unless it cannot be one. Finding too much only adds a path to watch.
#include "cache/linker_script.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

struct ScriptWord {
  std::string_view text;
  bool quoted = false;
};

/// Parentheses are words too.
std::vector<ScriptWord> script_words(std::string_view script) {
  constexpr std::string_view separators = "(){},;\" \t\r\n\f\v";
  std::vector<ScriptWord> words;
  while (!script.empty()) {
    std::size_t length = 1;
    if (script.starts_with("/*")) {
      length = std::min(script.find("*/", 2), script.size()) + 2;
    } else if (script[0] == '#') {
      length = script.find('\n');
    } else if (script[0] == '"') {
      if (const std::size_t end = script.find_first_of("\"\n", 1); end != std::string::npos && script[end] == '"') {
        words.push_back({script.substr(1, end - 1), true});
        length = end + 1;
      }
    } else if (script[0] == '(' || script[0] == ')') {
      words.push_back({script.substr(0, 1)});
    } else if (separators.find(script[0]) == std::string::npos) {
      const std::string_view word = script.substr(0, script.find_first_of(separators));
      // Within a word, /* starts a comment or is a wildcard. Reading on as if it were no comment covers both.
      words.push_back({word.substr(0, word.find("/*"))});
      if (const std::size_t end = word.rfind("*/"); end != std::string::npos)
        words.push_back({word.substr(end + 2)});
      length = word.size();
    }
    script.remove_prefix(std::min(length, script.size()));
  }
  return words;
}

/// For a word that no command marks as a file. Keywords, numbers, sections and patterns are left out, and the symbols
/// that are assigned to, of which the script of a ROM has thousands.
bool may_be_file(std::string_view word, std::string_view next) {
  if (contains(word, "/"))
    return word.find_first_not_of("/*") != std::string::npos && !word.starts_with("/DISCARD/");
  const bool is_keyword_or_number = word.find_first_of("abcdefghijklmnopqrstuvwxyz.") == std::string::npos;
  return !is_keyword_or_number && !starts_with_any(word, {".", "0x"}) && next != "=" &&
         word.find_first_of("*?[=") == std::string::npos;
}

} // namespace

ScriptScan scan_linker_script(std::string_view script) {
  const std::vector<ScriptWord> words = script_words(script);
  ScriptScan scan;
  std::set<std::string_view> files;
  std::string_view command; // The one whose parentheses are open, if it takes files or folders.
  std::size_t depth = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto [word, quoted] = words[index];
    const std::string_view previous = index == 0 ? "" : words[index - 1].text;
    const std::string_view next = index + 1 == words.size() ? "" : words[index + 1].text;
    if (word == "(" && !quoted) {
      if (depth == 0 && is_one_of(previous, {"INPUT", "GROUP", "LIB", "STARTUP", "SEARCH_DIR"}))
        command = previous;
      depth += command.empty() ? 0U : 1U;
    } else if (word == ")" && !quoted) {
      if (depth > 0 && --depth == 0)
        command = "";
    } else if (word.empty() || word == "AS_NEEDED") {
      continue;
    } else if (command == "SEARCH_DIR") {
      scan.folders.emplace_back(word);
    } else if (word.starts_with("-l")) {
      scan.libraries.emplace_back(word.substr(2));
    } else if (quoted || !command.empty() || previous == "INCLUDE" || may_be_file(word, next)) {
      files.insert(word);
    }
  }
  scan.files.assign(files.begin(), files.end());
  return scan;
}

} // namespace buildprobe
