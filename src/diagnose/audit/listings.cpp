// GNU's and LLVM's tools print the same facts with different spacing, headings and optional columns. So nothing here
// counts characters or lines: a line is cut into columns at blanks, and recognised by a word that both print.
#include "diagnose/audit/listings.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

using Columns = std::vector<std::string_view>;

std::string text_between(std::string_view line, std::string_view open, std::string_view close) {
  const std::size_t start = line.find(open);
  if (start == std::string_view::npos)
    return {};
  line.remove_prefix(start + open.size());
  return std::string(line.substr(0, line.rfind(close)));
}

/// nm calls /usr/lib/libSystem.B.dylib "libSystem", and libz.1.2.dylib "libz.1".
std::string dependency_called(const std::string& short_name, const Binary& binary) {
  const std::string* best = &short_name;
  for (const Dependency& dependency : binary.dependencies) {
    const std::string leaf = leaf_name(dependency.name);
    if (dependency.name == short_name || leaf == short_name)
      return dependency.name;
    if (starts_with_any(leaf, {short_name + ".", short_name + "_debug.", short_name + "_profile."}) &&
        (best == &short_name || leaf.size() < leaf_name(*best).size()))
      best = &dependency.name;
  }
  return *best;
}

void read_mach_o_header(const Columns& columns, Binary& binary) {
  const std::string cpu = to_lower(columns[1]);
  binary.arch = replace_all(cpu, "i386", "x86");
  if (cpu == "arm64")
    binary.arch = "aarch64";
  const auto has = [&](std::string_view word) { return std::count(columns.begin(), columns.end(), word) > 0; };
  if (has("OBJECT") || has("CORE"))
    throw unloadable_kind_error(binary.path);
  binary.is_program = has("EXECUTE");
}

std::string pe_arch(std::string_view format) {
  if (contains(format, "x86-64"))
    return "x86_64";
  if (contains(format, "i386"))
    return "x86";
  if (contains_any(format, {"arm64", "aarch64"}))
    return "aarch64";
  return "arm";
}

/// Not a heading, the descriptor of the next DLL, or an import by ordinal.
bool is_named_import(std::string_view line, const Columns& columns) {
  return columns.size() >= 2 && columns[0].find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         !line.starts_with(" 0") && columns.back().find_first_of("0123456789<") != 0;
}

} // namespace

std::vector<std::string_view> columns_of(std::string_view line) {
  Columns columns;
  for (std::size_t start = line.find_first_not_of(" \t"); start != std::string_view::npos;) {
    const std::size_t end = std::min(line.find_first_of(" \t", start), line.size());
    columns.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(" \t", end);
  }
  return columns;
}

std::string leaf_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

Words universal_slices(const Words& lines) {
  Words slices;
  for (const std::string& line : lines)
    if (line.starts_with("architecture "))
      slices.emplace_back(columns_of(line).back());
  return slices;
}

void read_mach_o_commands(const Words& lines, Binary& binary) {
  std::string_view command;
  for (const std::string& line : lines) {
    const Columns columns = columns_of(line);
    if (columns.size() < 2)
      continue;
    const bool loads = command.ends_with("_DYLIB") && command != "LC_ID_DYLIB";
    if (columns[0].starts_with("MH_MAGIC"))
      read_mach_o_header(columns, binary);
    else if (columns[0] == "cmd")
      command = columns[1];
    else if (command == "LC_RPATH" && columns[0] == "path")
      binary.inherited_search_path.push_back(text_between(line, "path ", " (offset"));
    else if (command == "LC_ID_DYLIB" && columns[0] == "name")
      binary.name = text_between(line, "name ", " (offset");
    else if (command == "LC_ID_DYLIB" && columns[0] == "current")
      binary.current_version = columns.back();
    else if (loads && columns[0] == "name")
      binary.dependencies.push_back({.name = text_between(line, "name ", " (offset"),
                                     .weak = command == "LC_LOAD_WEAK_DYLIB",
                                     .reexported = command == "LC_REEXPORT_DYLIB"});
    else if (loads && columns[0] == "compatibility" && !binary.dependencies.empty())
      binary.dependencies.back().compatibility_version = columns.back();
  }
  if (binary.arch.empty())
    throw InputError({binary.path}, "this is not a Mach-O program or shared library");
}

void read_mach_o_symbols(const Words& lines, Binary& binary) {
  for (const std::string& line : lines) {
    const Columns columns = columns_of(line);
    auto name = std::find(columns.begin(), columns.end(), "external");
    if (name == columns.end())
      continue;
    name = std::find_if(name + 1, columns.end(), [](std::string_view word) {
      return !word.starts_with('[') && !word.ends_with(']') && !is_one_of(word, {"automatically", "hidden"});
    });
    if (name == columns.end())
      continue;
    if (!contains(line, "(undefined")) {
      binary.exports[std::string(*name)].emplace_back();
      continue;
    }
    Import symbol{.name = std::string(*name), .weak = contains(line, " weak ")};
    if (const std::string from = text_between(line, "(from ", ")"); !from.empty() && from != "executable")
      symbol.library = dependency_called(from, binary);
    binary.imports.push_back(std::move(symbol));
  }
}

void read_pe_listing(const Words& lines, Binary& binary) {
  enum class Table { none, imports, exports } table = Table::none;
  binary.is_program = true;
  for (const std::string& line : lines) {
    const Columns columns = columns_of(line);
    if (columns.empty())
      continue;
    if (binary.arch.empty() && contains(line, "file format ")) {
      binary.arch = pe_arch(columns.back());
    } else if (line == "\tDLL") {
      binary.is_program = false;
    } else if (contains(line, "DLL Name: ")) {
      binary.dependencies.push_back({.name = text_between(line, "DLL Name: ", "\n")});
      table = Table::imports;
    } else if (starts_with_any(line, {"[Ordinal/Name Pointer]", "Export Table:"})) {
      table = Table::exports;
    } else if (line.front() != ' ' && line.front() != '\t') {
      table = Table::none;
    } else if (table == Table::imports && is_named_import(line, columns)) {
      binary.imports.push_back({.name = std::string(columns.back()), .library = binary.dependencies.back().name});
    } else if (table == Table::exports && columns.size() >= 2) {
      const std::string_view name = contains(line, "(forwarded to") ? columns[1] : columns.back();
      binary.exports[std::string(name)].emplace_back();
    }
  }
}

} // namespace buildprobe
