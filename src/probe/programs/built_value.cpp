#include "probe/programs/built_value.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "probe/programs/object_symbols.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The prefix fits in any case, since a Fortran compiler chooses that.
void add_rests_of_symbols(std::string_view object, const std::string& prefix, Words& values) {
  for (const std::string& symbol : object_symbols(object).value_or(Words{}))
    if (to_lower(symbol).starts_with(to_lower(prefix)))
      append_new(values, {symbol.substr(prefix.size())});
}

/// Each runs from the prefix to a semicolon, in printable ASCII.
void add_marked_texts(std::string_view object, const std::string& prefix, Words& values) {
  for (std::size_t at = object.find(prefix); at != std::string::npos; at = object.find(prefix, at + 1)) {
    const std::string_view rest = object.substr(at + prefix.size());
    const auto end = std::find_if(rest.begin(), rest.end(),
                                  [](char letter) { return letter == ';' || letter < ' ' || letter > '~'; });
    if (end != rest.end() && *end == ';')
      append_new(values, {std::string(trim(std::string(rest.begin(), end)))});
  }
}

} // namespace

void add_value_in_objects(const Probe& probe, const Target& target, const std::vector<ToolResult>& compiled,
                          Result& result) {
  const bool is_symbol = probe.value_from == ValueSource::symbol;
  if (result.builds != Builds::yes || !(is_symbol || probe.value_from == ValueSource::data))
    return;
  Words values;
  for (const ToolResult& unit : compiled)
    if (is_symbol)
      add_rests_of_symbols(*unit.artifact.bytes, (has_leading_underscore(target) ? "_" : "") + probe.value_prefix,
                           values);
    else
      add_marked_texts(*unit.artifact.bytes, probe.value_prefix, values);
  if (values.size() != 1) {
    result = unknown_because(
        format_text("it builds, but its objects show {} values after '{}'", values.size(), probe.value_prefix),
        result.evidence);
    return;
  }
  result.value = values.front();
  const std::optional<long long> number = parse_integer(values.front());
  result.value_is_number = number && std::to_string(*number) == values.front();
}

std::string link_line_of(const Result& result) {
  Words words = result.link_flags;
  for (const std::string& library : result.libraries)
    words.push_back("-l" + library);
  return quote_command(words);
}

} // namespace buildprobe
