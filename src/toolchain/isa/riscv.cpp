// RISC-V names all of its extensions in one -march, and older compilers insist on the canonical order.
#include "toolchain/isa/selection.hpp"

#include <algorithm>
#include <tuple>

namespace buildprobe {
namespace {

constexpr std::string_view canonical_letters = "iemafdqlcbkjtpvh";

Words general_extensions() { return {"i", "m", "a", "f", "d", "zicsr", "zifencei"}; }

bool is_isa_string(std::string_view name) { return starts_with_any(name, {"rv32", "rv64"}); }

/// Single letters lose their versions; longer names keep theirs, which experimental extensions must state.
Words extensions_in(std::string_view isa) {
  Words extensions;
  for (const std::string_view part : split(isa.substr(4), '_')) {
    const std::size_t long_name = part.find_first_of("zsx");
    bool after_digit = false;
    for (const char letter : part.substr(0, long_name)) {
      const bool digit = letter >= '0' && letter <= '9';
      if (letter == 'g')
        append_new(extensions, general_extensions());
      else if (!digit && !(letter == 'p' && after_digit))
        append_new(extensions, {std::string(1, letter)});
      after_digit = digit;
    }
    if (long_name != std::string_view::npos)
      append_new(extensions, {std::string(part.substr(long_name))});
  }
  return extensions;
}

/// Each enabled extension has a macro that holds its version, with 1.0 as 1000000.
Words targeted_extensions(const Compiler& compiler) {
  constexpr std::string_view prefix = "__riscv_";
  Words extensions;
  for (const auto& macro : compiler.macros)
    if (macro.first.starts_with(prefix) && macro.first.find('_', prefix.size()) == std::string::npos &&
        macro_number(compiler, macro.first) >= 1'000'000)
      extensions.push_back(macro.first.substr(prefix.size()));
  return extensions;
}

std::string isa_string(const std::string& width, Words extensions) {
  const auto place = [](const std::string& name) {
    const std::size_t group = name.size() == 1 ? 0 : 1 + std::string_view("zsx").find(name[0]);
    return std::tuple(group, group < 2 ? canonical_letters.find(name[group]) : 0, name);
  };
  std::sort(extensions.begin(), extensions.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
  Words implied = general_extensions();
  const bool general =
      std::all_of(implied.begin(), implied.begin() + 5, [&](const auto& name) { return has_word(extensions, name); });
  implied.emplace_back("zmmul");
  std::string isa = width + (general ? "g" : "");
  for (const std::string& name : extensions)
    if (!general || !has_word(implied, name))
      isa += name.size() == 1 ? name : "_" + name;
  return isa;
}

} // namespace

Words merge_riscv_flags(const Compiler& compiler, const Words& wanted) {
  const Words asked = values_after(wanted, "-march=");
  if (asked.empty() || !std::all_of(asked.begin(), asked.end(), is_isa_string))
    return wanted;
  const std::string own = last_value_after(compiler.user_flags(), "-march=");
  Words extensions = is_isa_string(own) ? extensions_in(own) : targeted_extensions(compiler);
  // A feature has to name some base, but must not force compressed or floating-point instructions on the user's.
  const Words base = extensions.empty() ? Words{} : concat(general_extensions(), {"c"});
  for (const std::string& isa : asked)
    for (const std::string& name : extensions_in(isa))
      if (!has_word(base, name))
        append_new(extensions, {name});
  const std::string width = compiler.target.arch == "riscv32" ? "rv32" : "rv64";
  return concat({"-march=" + isa_string(width, extensions)}, other_flags(wanted, {"-march="}));
}

} // namespace buildprobe
