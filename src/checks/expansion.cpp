#include "checks/expansion.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "checks/source_form.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/named_places.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

constexpr std::string_view piece_mark = "buildprobe_piece ";

/// What has an effect outside the function that holds it, or depends on that function's name.
constexpr std::string_view far_reaching[] = {"{",          "}",           "<%",  "%>",          "pragma",
                                             "Pragma",     "extern",      "asm", "__attribute", "__func__",
                                             "FUNCTION__", "__COUNTER__", "[["};

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

/// The include folders that the user or the project added. The compiler may well call them the system's.
Words added_folders(const Check& check) {
  NamedPlaces places = compile_places_of(check.compile.flags);
  for (const std::string& name : tool_variables(VariableUse::include_folders))
    if (const std::optional<std::string> value = check.compiler.context.environment.get(name))
      append(places.include_folders, split_search_path(*value));
  return places.include_folders;
}

/// A line such as `# 12 "/usr/include/stdio.h" 1 3`, which says where the lines after it come from.
struct LineMarker {
  std::string_view file;
  bool enters = false, is_system = false;
};

std::optional<LineMarker> line_marker(std::string_view line) {
  const std::size_t open = line.find('"');
  const std::size_t close = line.rfind('"');
  if (!line.starts_with("# ") || open == close)
    return std::nullopt;
  const std::string_view flags = line.substr(close);
  return LineMarker{line.substr(open + 1, close - open - 1), contains(flags, " 1"), contains(flags, " 3")};
}

bool is_own_file(const LineMarker& marker, const Words& folders) {
  // A header can declare itself the system's with a pragma, but is not yet marked so as it is entered.
  return !marker.is_system || std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
    return marker.file.starts_with(folder) || !folder.starts_with('/');
  });
}

} // namespace

bool may_hold_own_text(const Check& check) {
  const std::string& code = check.compile.code;
  const std::string written = code + join(check.compile.flags, " ");
  const auto is_written = [&](std::string_view part) { return contains(written, part); };
  if (has_trait(check.compile.flags, adds_code) || contains_any(written, {"##", "main"}) ||
      std::any_of(std::begin(far_reaching), std::end(far_reaching), is_written))
    return true;
  return contains(code, "include") && (contains_any(code, {"\"", "</", ".."}) || !added_folders(check).empty());
}

std::optional<Expansion> expand(Invoker& invoker, const Check& check, const std::string& prelude, const Words& pieces) {
  const std::string mark = format_text("\n{}__COUNTER__\n", piece_mark);
  const std::string source = format_text("{0}{1}{2}{1}", prelude, mark, join(pieces, mark));
  const Words flags = concat(check.compile.flags, {"-dD"});
  const ToolResult result = invoker.compile(check.compiler, {Depth::preprocess, flags, source});
  if (!result.ok())
    return std::nullopt;

  const Words folders = added_folders(check);
  Expansion expansion;
  std::set<std::string_view> own_headers;
  std::vector<long long> counters;
  bool is_own = true;
  for (const std::string_view line : split_lines(result.printed)) {
    if (const std::optional<LineMarker> marker = line_marker(line)) {
      if (marker->enters && !marker->file.starts_with('<') && is_own_file(*marker, folders))
        own_headers.insert(marker->file);
      is_own = !marker->is_system || own_headers.contains(marker->file);
    } else if (starts_with_any(line, {"#define ", "#undef "})) {
      // The preprocessor obeys some pragmas, such as pop_macro, without printing them.
      if (is_own && contains(line, "_Pragma"))
        return std::nullopt;
    } else if (line.starts_with(piece_mark)) {
      counters.push_back(parse_integer(trim(line.substr(piece_mark.size()))).value_or(-1));
      expansion.pieces.emplace_back();
    } else if (!expansion.pieces.empty()) {
      expansion.pieces.back().append(line).append("\n");
    } else if (is_own) {
      expansion.own_text.append(line).append("\n");
    }
  }
  const std::size_t marks = std::max<std::size_t>(pieces.size(), 1) + 1;
  if (counters.size() != marks || counters.back() - counters.front() + 1 != std::ssize(counters))
    return std::nullopt;
  expansion.reads_own_header = !own_headers.empty() || !trim(expansion.own_text).empty();
  expansion.pieces.resize(pieces.size());
  return expansion;
}

bool is_inert(std::string_view own_text) {
  // Whether these are warned of, inlined, emitted or instantiated depends on all their users.
  for (const std::string_view word : {"static", "inline", "__inline", "__inline__", "template", "friend", "main"})
    if (mentions(own_text, word))
      return false;
  // The end of the prelude must be that of every declaration, since the next one is another in a batch.
  const std::string_view text = trim(own_text);
  return !contains(text, "pragma") && occurrences(text, "{") == occurrences(text, "}") &&
         (text.empty() || text.ends_with(';') || text.ends_with('}'));
}

bool stays_within(std::string_view written, std::string_view expanded) {
  const auto was_added = [&](std::string_view part) {
    return occurrences(expanded, part) > occurrences(written, part);
  };
  return std::none_of(std::begin(far_reaching), std::end(far_reaching), was_added) &&
         occurrences(expanded, "(") == occurrences(expanded, ")");
}

} // namespace buildprobe
