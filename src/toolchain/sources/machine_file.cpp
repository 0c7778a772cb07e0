// A machine file is an INI file whose values are expressions in a small part of Meson's language. It is read in two
// passes, as Meson does: the first layers all files into sections of raw text, and the second evaluates each value by
// recursive descent. Meson itself is not run, since it need not be installed to probe the toolchain that a file names.
#include "toolchain/sources/machine_file.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Bounds the recursion.
constexpr int deepest_machine_value = 64;
/// With `b = a + a`, `c = b + b` and so on, a short file could fill the memory.
constexpr std::size_t largest_machine_value = 1 << 20;

using MachineScope = std::map<std::string, MachineValue>;

struct MachineEntry {
  std::string name, text;
  Location where;
};

/// Strings, lists, booleans, numbers and names, with `+` and `/`.
class MachineExpression {
public:
  MachineExpression(const MachineEntry& entry, const MachineScope& scope)
      : entry_(entry), scope_(scope), rest_(entry.text) {}

  MachineValue evaluate() {
    MachineValue value = sum(0);
    skip_space();
    if (!rest_.empty())
      fail(format_text("unexpected '{}'", rest_.substr(0, rest_.find('\n'))));
    value.where = entry_.where;
    return value;
  }

private:
  [[noreturn]] void fail(const std::string& why) const {
    throw InputError(entry_.where, format_text("in the value of '{}': {}", entry_.name, why));
  }

  void skip_space() {
    rest_ = trim(rest_);
    while (rest_.starts_with('#'))
      rest_ = trim(rest_.substr(std::min(rest_.find('\n'), rest_.size())));
  }

  bool take(char symbol) {
    skip_space();
    const bool found = rest_.starts_with(symbol);
    if (found)
      rest_.remove_prefix(1);
    return found;
  }

  /// Every value that is made passes through `operand`, so this bounds the result too.
  MachineValue within_size_limit(MachineValue value) {
    for (const std::string& element : value.elements)
      size_ += element.size() + 1;
    if (size_ > largest_machine_value)
      fail("it is larger than 1 MiB");
    return value;
  }

  MachineValue sum(int depth) {
    MachineValue left = path(depth);
    while (take('+')) {
      const MachineValue right = path(depth);
      if (left.is_list != right.is_list)
        fail("'+' joins two strings or two lists, not one of each");
      if (left.is_list)
        append(left.elements, right.elements);
      else
        left.elements[0] += right.elements[0];
    }
    return left;
  }

  MachineValue path(int depth) {
    MachineValue left = operand(depth);
    while (take('/')) {
      const MachineValue right = operand(depth);
      if (left.is_list || right.is_list)
        fail("'/' joins strings, not lists");
      std::string& folder = left.elements[0];
      if (right.elements[0].starts_with('/'))
        folder.clear();
      else if (!folder.empty() && !folder.ends_with('/'))
        folder += '/';
      folder += right.elements[0];
    }
    return left;
  }

  MachineValue operand(int depth) {
    if (depth > deepest_machine_value)
      fail(format_text("it is nested more than {} deep", deepest_machine_value));
    if (take('['))
      return list(depth + 1);
    if (take('(')) {
      MachineValue value = sum(depth + 1);
      if (!take(')'))
        fail("a ')' is missing");
      return value;
    }
    if (rest_.starts_with('\''))
      return within_size_limit(quoted());
    return within_size_limit(named());
  }

  MachineValue list(int depth) {
    MachineValue value{.is_list = true};
    while (!take(']')) {
      append(value.elements, sum(depth).elements);
      if (!take(',') && !rest_.starts_with(']'))
        fail("a ',' or ']' is missing");
    }
    return value;
  }

  /// Backslashes are plain text here, unlike in meson.build.
  MachineValue quoted() {
    const std::string_view quote = rest_.starts_with("'''") ? "'''" : "'";
    const std::size_t end = rest_.find(quote, quote.size());
    if (end == std::string_view::npos)
      fail("a string is not closed");
    MachineValue value{.elements = {std::string(rest_.substr(quote.size(), end - quote.size()))}};
    rest_.remove_prefix(end + quote.size());
    return value;
  }

  MachineValue named() {
    const std::string name(rest_.substr(0, rest_.find_first_of(" \t\n,+/()[]#")));
    rest_.remove_prefix(name.size());
    if (const auto found = scope_.find(name); found != scope_.end())
      return found->second;
    if (is_one_of(name, {"true", "false", "True", "False"}) || parse_integer(name))
      return {.elements = {to_lower(name)}};
    if (name.empty())
      fail("a value is missing");
    if (is_identifier(name))
      fail(format_text("'{}' is not a constant; write strings in single quotes", name));
    fail("write strings in single quotes");
  }

  const MachineEntry& entry_;
  const MachineScope& scope_;
  std::string_view rest_;
  std::size_t size_ = 0;
};

using MachineEntries = std::map<std::string, std::vector<MachineEntry>>;

/// An entry that is given again keeps its place, which decides what can refer to it.
MachineEntry& place_entry(std::vector<MachineEntry>& section, MachineEntry entry) {
  const auto earlier =
      std::find_if(section.begin(), section.end(), [&](const MachineEntry& other) { return other.name == entry.name; });
  if (earlier == section.end())
    return section.emplace_back(std::move(entry));
  *earlier = std::move(entry);
  return *earlier;
}

void read_machine_entries(const MachineText& file, MachineEntries& entries) {
  std::vector<MachineEntry>* section = nullptr;
  MachineEntry* open_entry = nullptr;
  std::size_t open_indent = 0;
  Location where{file.path};
  for (const std::string_view line : split_lines(file.text)) {
    ++where.line;
    const std::string_view content = trim(line);
    const std::size_t indent = line.find_first_not_of(" \t");
    const std::size_t equals = content.find('=');
    if (content.empty() || starts_with_any(content, {"#", ";"}))
      continue;
    if (open_entry != nullptr && indent > open_indent) {
      open_entry->text += "\n" + std::string(content);
    } else if (content.starts_with('[') && contains(content, "]")) {
      section = &entries[std::string(content.substr(1, content.find(']') - 1))];
      open_entry = nullptr;
    } else if (section == nullptr) {
      throw InputError(where, "expected a section such as [binaries]");
    } else if (equals == std::string_view::npos) {
      throw InputError(where, "expected NAME = VALUE; the further lines of a value must be indented");
    } else {
      open_entry = &place_entry(
          *section, {std::string(trim(content.substr(0, equals))), std::string(content.substr(equals + 1)), where});
      open_indent = indent;
    }
  }
}

/// The entries of a section can refer to those before them.
MachineScope evaluate_section(const std::vector<MachineEntry>& entries, MachineScope& scope) {
  MachineScope values;
  for (const MachineEntry& entry : entries) {
    values[entry.name] = MachineExpression(entry, scope).evaluate();
    scope[entry.name] = values[entry.name];
  }
  return values;
}

} // namespace

MachineSections parse_machine_files(const std::vector<MachineText>& files, const std::string& home) {
  MachineEntries entries;
  for (const MachineText& file : files)
    read_machine_entries(file, entries);
  MachineScope constants{{"~", {.elements = {home}}}};
  evaluate_section(entries["constants"], constants);
  entries.erase("constants");
  MachineSections sections;
  for (const auto& [name, section] : entries) {
    MachineScope scope = constants;
    sections[name] = evaluate_section(section, scope);
  }
  return sections;
}

} // namespace buildprobe
