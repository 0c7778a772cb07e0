// The cache must know every file that a compile could read. A compiler's own dependency output would not do: it is
// missing when the compile fails, and silent on the places where a header was looked for in vain. So sources are
// scanned here for #include and its kin, and for __has_include, without evaluating any condition.
//
// Finding too much is harmless, since it only adds a file to watch. Finding too little would give a stale answer, so
// whatever names a file in a way that cannot be followed makes the scan opaque. System headers are many and large, so
// the scan jumps from one `#` to the next rather than reading tokens.
#include "cache/include_scan.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t nowhere = std::string::npos;

bool starts_directive(std::string_view source, std::size_t hash) {
  const std::size_t before = hash == 0 ? nowhere : source.find_last_not_of(" \t\f\v", hash - 1);
  // After a line break, or the last byte of a comment or of a byte order mark.
  return before == nowhere || source[before] == '\n' || contains("\r/\xbf", source.substr(before, 1));
}

/// Whether the directive could be include, import or embed, or a comment or line splice that hides one.
bool may_name_file(std::string_view directive) {
  return directive.starts_with("in") || directive.starts_with("im") || directive.starts_with("em") ||
         directive.starts_with('/') || directive.starts_with('\\');
}

/// Slow, so it is asked only before a file is given up on.
bool lies_in_comment(std::string_view source, std::size_t position) {
  for (std::size_t at = 0; at < position; ++at) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("/*") || rest.starts_with("//")) {
      if (rest[1] == '*')
        at = std::min(source.find("*/", at + 2), source.size()) + 1;
      else
        at = source.find('\n', at);
      if (at >= position)
        return true;
    } else if (rest.starts_with("R\"")) {
      return false; // A raw string can hold anything.
    } else if (rest[0] == '"' || rest[0] == '\'') {
      for (++at; at < source.size() && source[at] != rest[0] && source[at] != '\n'; ++at)
        if (source[at] == '\\')
          ++at;
    }
  }
  return false;
}

/// From `start` to the end of the logical line, without line splices and comments.
std::string directive_at(std::string_view source, std::size_t start) {
  std::string text;
  bool in_name = false; // Within "..." or <...>, where // starts no comment.
  for (std::size_t at = start; at < source.size() && source[at] != '\n'; ++at) {
    const std::string_view rest = source.substr(at);
    if (rest[0] == '\\' && starts_with_any(rest, {"\\\n", "\\\r\n"})) {
      at = source.find('\n', at);
    } else if (rest[0] == '/' && !in_name && rest.starts_with("//")) {
      break;
    } else if (rest[0] == '/' && !in_name && rest.starts_with("/*")) {
      at = std::min(source.find("*/", at + 2), source.size()) + 1;
      text += ' ';
    } else {
      if (rest[0] == '"')
        in_name = !in_name;
      else if (rest[0] == '<')
        in_name = true;
      else if (rest[0] == '>')
        in_name = false;
      text += rest[0];
    }
  }
  return text;
}

void add_operand(std::string_view operand, IncludeScan& scan) {
  operand = trim(operand);
  const bool quoted = operand.starts_with('"');
  const char closing = quoted ? '"' : '>';
  const std::size_t end = operand.find(closing, 1);
  if (end == nowhere || !(quoted || operand.starts_with('<')))
    scan.opaque = true;
  else
    scan.mentions.push_back({std::string(operand.substr(1, end - 1)), quoted});
}

std::size_t end_of_word(std::string_view text, std::size_t start) {
  return std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start), text.size());
}

void add_tests(std::string_view directive, std::string_view test, IncludeScan& scan) {
  for (std::size_t at = directive.find(test); at != nowhere; at = directive.find(test, at + 1)) {
    const std::string_view before = trim(directive.substr(0, at));
    const std::string_view after = trim(directive.substr(end_of_word(directive, at)));
    if (before == "define")
      continue; // It defines the test itself, for compilers that lack it.
    if (after.starts_with('('))
      add_operand(after.substr(1), scan);
    else if (before.starts_with("define") && !contains(before, "defined"))
      scan.opaque = true; // It gives the test another name, whose uses we would miss.
  }
}

} // namespace

std::optional<Words> defined_file_names(std::string_view source, const std::string& macro) {
  Words names;
  if (!contains(source, macro))
    return names;
  for (std::size_t hash = source.find('#'); hash != nowhere; hash = source.find('#', hash + 1)) {
    const std::string text = starts_directive(source, hash) ? directive_at(source, hash + 1) : "";
    if (!trim(text).starts_with("define"))
      continue;
    const std::string_view definition = trim(trim(text).substr(std::string_view("define").size()));
    if (!definition.starts_with(macro) ||
        (definition.size() > macro.size() && is_identifier(definition.substr(0, macro.size() + 1))))
      continue;
    const std::string_view value = trim(definition.substr(macro.size()));
    if (!value.starts_with('"') || value.find('"', 1) != value.size() - 1)
      return std::nullopt;
    names.emplace_back(value.substr(1, value.size() - 2));
  }
  return names;
}

bool has_pragma_once(std::string_view source) {
  constexpr std::string_view pragma = "pragma";
  for (std::size_t at = source.find(pragma); at != std::string_view::npos; at = source.find(pragma, at + 1)) {
    const std::size_t word = source.find_first_not_of(" \t", at + pragma.size());
    if (word != std::string_view::npos && source.substr(word).starts_with("once"))
      return true;
  }
  return false;
}

bool assembler_reads_file(std::string_view source) {
  constexpr std::size_t longest_directive = std::string_view(".include").size();
  for (std::size_t dot = source.find('.'); dot != nowhere; dot = source.find('.', dot + 1)) {
    if (dot + 1 == source.size() || (source[dot + 1] != 'i' && source[dot + 1] != 'I'))
      continue;
    const std::string directive = to_lower(source.substr(dot, longest_directive));
    if (directive.starts_with(".incbin"))
      return true;
    // Unlike a member of that name, the directive is followed by a quote or an escape.
    const std::size_t next = source.find_first_not_of(" \t", dot + longest_directive);
    if (directive == ".include" && next != nowhere && (source[next] == '"' || source[next] == '\\'))
      return true;
  }
  return false;
}

IncludeScan scan_includes(std::string_view source) {
  IncludeScan scan;
  // Clang's precompiled headers start so, and it checks the files that they were made from. `%:` is a digraph for `#`.
  scan.opaque = source.starts_with("CPCH") || assembler_reads_file(source) || contains(source, "%:include") ||
                contains(source, "GCC dependency");
  // A search that starts with an underscore would stop at every other word of a system header.
  const bool has_tests = contains(source, "has_");
  for (std::size_t hash = source.find('#'); hash != nowhere; hash = source.find('#', hash + 1)) {
    const std::size_t start = source.find_first_not_of(" \t", hash + 1);
    if (start == nowhere || !(has_tests || may_name_file(source.substr(start))) || !starts_directive(source, hash))
      continue;
    const bool was_opaque = scan.opaque;
    const std::string text = directive_at(source, start);
    const std::string_view directive = trim(text);
    const std::string_view keyword = directive.substr(0, end_of_word(directive, 0));
    if (is_one_of(keyword, {"include", "include_next", "import", "embed"})) {
      // An apostrophe marks prose in a comment, such as the "#include's" of glibc's limits.h.
      if (const std::string_view operand = trim(directive.substr(keyword.size())); is_identifier(operand))
        scan.computed.emplace_back(operand);
      else if (!operand.starts_with('\''))
        add_operand(operand, scan);
    } else if (is_one_of(keyword, {"if", "elif", "define"})) {
      add_tests(directive, "__has_include", scan);
      add_tests(directive, "__has_embed", scan);
    }
    if (scan.opaque && !was_opaque && lies_in_comment(source, hash))
      scan.opaque = false;
  }
  return scan;
}

} // namespace buildprobe
