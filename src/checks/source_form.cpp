#include "checks/source_form.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The name of the directive on this line; nothing for other lines.
std::optional<std::string_view> directive_of(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#'))
    return std::nullopt;
  line = trim(line.substr(1));
  return line.substr(
      0, static_cast<std::size_t>(std::find_if_not(line.begin(), line.end(), in_identifier) - line.begin()));
}

/// Whether the text is one block that ends at its last character, whichever of its conditional lines are taken.
bool is_one_block(std::string_view text) {
  constexpr std::string_view openers = "{([", closers = "})]";
  std::string open; ///< The closers that are due.
  std::vector<std::string> open_at_conditions;
  bool closed = false;
  for (const auto line : split(text, '\n')) {
    if (const auto directive = directive_of(line)) {
      if (is_one_of(*directive, {"if", "ifdef", "ifndef"}))
        open_at_conditions.push_back(open);
      else if (!is_one_of(*directive, {"else", "elif", "endif"}) || open_at_conditions.empty() ||
               open_at_conditions.back() != open)
        return false;
      if (*directive == "endif")
        open_at_conditions.pop_back();
      continue;
    }
    for (const char c : trim(line)) {
      if (closed)
        return false;
      if (const std::size_t kind = openers.find(c); kind != std::string_view::npos) {
        open += closers[kind];
      } else if (closers.find(c) != std::string_view::npos) {
        if (!open.ends_with(c))
          return false;
        open.pop_back();
        closed = open.empty();
      }
    }
  }
  return closed && open_at_conditions.empty();
}

std::string without_spaces(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return kept;
}

} // namespace

bool in_identifier(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::optional<std::string> blanked(std::string code) {
  // Line comments, spliced lines, trigraphs, raw strings and digraphs each depend on the standard.
  if (contains_any(code, {"//", "\\\n", "\\ ", "\r", "??", "R\"", "<%", "%>", "%:"}))
    return std::nullopt;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] != '/' && code[at] != '"' && code[at] != '\'')
      continue;
    std::size_t end = at;
    if (code.compare(at, 2, "/*") == 0) {
      end = code.find("*/", at + 2);
      if (end == std::string::npos)
        return std::nullopt;
      end += 2;
    } else if (code[at] == '"' || code[at] == '\'') {
      const char quote = code[at++];
      for (end = at; end < code.size() && code[end] != quote && code[end] != '\n';)
        end += code[end] == '\\' ? 2U : 1U;
      if (end >= code.size() || code[end] != quote)
        return std::nullopt;
      code.replace(at, end - at, end - at, ' ');
      at = end;
      continue;
    }
    code.replace(at, end - at, end - at, ' ');
  }
  return code;
}

std::optional<std::size_t> prelude_length(std::string_view code) {
  std::size_t length = 0;
  int depth = 0;
  for (const auto line : split(code, '\n')) {
    const auto directive = directive_of(line);
    if (!directive && !trim(line).empty())
      return depth == 0 ? std::optional(length) : std::nullopt;
    if (directive && directive->starts_with("if"))
      ++depth;
    if (directive == "endif")
      --depth;
    length += line.size() + 1;
  }
  return std::nullopt;
}

bool mentions(std::string_view text, std::string_view name) {
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
    if ((at == 0 || !in_identifier(text[at - 1])) &&
        (at + name.size() == text.size() || !in_identifier(text[at + name.size()])))
      return true;
  return false;
}

std::optional<SourceForm> source_form(const std::string& code) {
  const auto plain = blanked(code);
  const auto start = plain ? prelude_length(*plain) : std::nullopt;
  if (!plain || !start || contains_any(*plain, {"__LINE__", "__COUNTER__", "_Pragma"}))
    return std::nullopt;
  const auto function = std::string_view(*plain).substr(*start);
  const auto brace = function.find('{');
  if (brace == std::string_view::npos)
    return std::nullopt;
  const auto head = without_spaces(function.substr(0, brace));
  const bool takes_arguments = is_one_of(head, {"intmain(intargc,char**argv)", "intmain(intargc,char*argv[])"});
  if (!takes_arguments && !is_one_of(head, {"intmain()", "intmain(void)"}))
    return std::nullopt;
  // What a block declares `extern` or assembles is visible to the other functions of a batch.
  const auto body = function.substr(brace);
  if (!is_one_block(body) || mentions(body, "main") ||
      contains_any(body, {"extern", "asm", "__attribute", "__func__", "FUNCTION__"}))
    return std::nullopt;
  const auto bracket = function.find('(') + 1;
  return SourceForm{code.substr(0, *start), std::string(function.substr(bracket, function.find(')') - bracket)),
                    code.substr(*start), takes_arguments};
}

std::string include_lines(const Words& headers) {
  std::string lines;
  for (const std::string& header : headers)
    lines.append("#include <").append(header).append(">\n");
  return lines;
}

Words opening_headers(const std::string& code) {
  Words headers;
  const auto plain = blanked(code).value_or("");
  for (const auto line : split(plain, '\n')) {
    if (trim(line).empty() || directive_of(line) == "define")
      continue;
    const auto open = line.find('<');
    const auto close = line.find('>');
    if (directive_of(line) != "include" || open == std::string_view::npos || close == std::string_view::npos ||
        close <= open + 1 || without_spaces(line.substr(0, open)) != "#include")
      break;
    headers.emplace_back(line.substr(open + 1, close - open - 1));
  }
  return headers;
}

} // namespace buildprobe
