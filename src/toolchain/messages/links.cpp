// What linkers say of the symbols that they could not find.
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

std::string symbol_after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string::npos)
    return {};
  std::string_view rest = line.substr(at + mark.size());
  rest.remove_prefix(std::min(rest.find_first_not_of(" :`'\""), rest.size()));
  return std::string(rest.substr(0, rest.find_first_of(" '\"@")));
}

} // namespace

Words undefined_symbols(std::string_view output, bool leading_underscore) {
  Words symbols;
  for (const std::string_view line : split_lines(output)) {
    // GNU ld says the first of a symbol that only a library's own dependency has.
    std::string symbol = symbol_after(line, "undefined reference to symbol");
    if (symbol.empty())
      symbol = symbol_after(line, "undefined reference to");
    // GNU ld takes the underscore off itself.
    const bool spelt_as_in_c = !symbol.empty();
    for (const std::string_view mark : {"undefined symbol", "unresolved external symbol", "required symbol"})
      if (symbol.empty())
        symbol = symbol_after(line, mark);
    // Apple's linkers. The one of Xcode 15 dropped the quotes.
    if (constexpr std::string_view mark = ", referenced from:"; symbol.empty() && line.ends_with(mark))
      symbol = replace_all(trim(line.substr(0, line.size() - mark.size())), "\"", "");
    if (leading_underscore && !spelt_as_in_c && symbol.starts_with('_'))
      symbol.erase(0, 1);
    if (!symbol.empty())
      append_new(symbols, {symbol});
  }
  return symbols;
}

std::string traced_definition(std::string_view output, const std::string& symbol) {
  for (std::string_view line : split_lines(output))
    for (const char* kind : {": definition of ", ": shared definition of "}) {
      const std::string ending = kind + symbol;
      if (!line.ends_with(ending))
        continue;
      line.remove_suffix(ending.size());
      if (line.ends_with(')'))
        line = line.substr(0, line.rfind('('));
      // GNU ld starts with its own name.
      const std::size_t name_end = line.find(": ");
      return std::string(name_end == std::string::npos ? line : line.substr(name_end + 2));
    }
  return {};
}

bool wants_position_independent_code(std::string_view output) {
  return contains_any(output, {"recompile with -fPI", "can not be used when making a shared object",
                               "cannot be used with -shared", "unsupported reloc"});
}

bool needs_lto_plugin(std::string_view output) { return contains(output, "plugin needed to handle lto object"); }

bool has_leading_underscore(const Target& target) {
  return is_one_of(target.os, {"macos", "ios"}) || (target.os == "windows" && target.arch == "x86");
}

bool lacks_versioned_symbol(std::string_view output) { return contains(output, "version script assignment of"); }

bool warns_of_stub(std::string_view output, const std::string& function) {
  const std::string warning = " is not implemented and will always fail";
  return contains(output, function.empty() ? warning : " " + function + warning);
}

} // namespace buildprobe
