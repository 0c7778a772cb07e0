#include "checks/source_form.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view size_string_start = "{'I', 'N', 'F', 'O',";

bool in_identifier(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The code with its comments and the insides of its literals blanked, or nothing if a compiler's options could change
/// where they end.
std::optional<std::string> blanked(std::string code) {
  if (contains_any(code, {"//", "\\\n", "\\ ", "\r", "??", "R\"", "<%", "%>", "%:"}))
    return std::nullopt;
  for (std::size_t at = 0; at < code.size(); ++at) {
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

/// The name of the directive on this line; nothing for other lines.
std::optional<std::string_view> directive_of(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#'))
    return std::nullopt;
  line = trim(line.substr(1));
  return line.substr(
      0, static_cast<std::size_t>(std::find_if_not(line.begin(), line.end(), in_identifier) - line.begin()));
}

std::optional<std::size_t> prelude_length(std::string_view code) {
  std::size_t length = 0;
  int depth = 0;
  for (const auto line : split(code, '\n')) {
    const auto directive = directive_of(line);
    if (!directive && !trim(line).empty())
      return depth == 0 ? std::optional(length) : std::nullopt;
    if (directive)
      depth += directive->starts_with("if") ? 1 : *directive == "endif" ? -1 : 0;
    length += line.size() + 1;
  }
  return std::nullopt;
}

/// Whether the text is one block that ends at its last character, whichever of its conditional lines are taken.
bool is_one_block(std::string_view text) {
  std::string open;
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
      if (c == '{' || c == '(' || c == '[') {
        open += c == '{' ? '}' : c == '(' ? ')' : ']';
      } else if (c == '}' || c == ')' || c == ']') {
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

std::optional<SourceForm> type_size_form(const std::string& code) {
  constexpr std::string_view size = "#define SIZE (sizeof(";
  const auto start = code.find(size);
  const auto plain = blanked(code);
  if (start == std::string::npos || !plain || prelude_length(*plain) != code.find("static char info_size[]", start) ||
      !contains(code, size_string_start))
    return std::nullopt;
  // A type that is more than a name could define something.
  const auto type = code.substr(start + size.size(), code.find("))\n", start) - start - size.size());
  if (!std::all_of(type.begin(), type.end(),
                   [](char c) { return in_identifier(c) || c == ' ' || c == '*' || c == ':'; }) ||
      contains(type, "SIZE"))
    return std::nullopt;
  return SourceForm{code.substr(0, start), "int, char**", code.substr(start), true};
}

std::string labelled_size(const std::string& main, const std::string& label) {
  std::string letters = "{";
  for (const char c : label + "=")
    letters += std::string{'\'', c, '\'', ','};
  const auto text = replace_all(main, size_string_start, letters + std::string(size_string_start.substr(1)));
  return replace_all(text, "info_size", label + "size") + "\n#undef SIZE\n";
}

std::string labelled_strings(std::string_view program, const std::string& label) {
  std::string strings;
  for (auto at = program.find(label + "="); at != std::string_view::npos; at = program.find(label + "=", at + 1)) {
    const auto rest = program.substr(at + label.size() + 1);
    strings += std::string(rest.substr(0, rest.find('\0'))) + "\n";
  }
  return strings;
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

} // namespace buildprobe::cmake
