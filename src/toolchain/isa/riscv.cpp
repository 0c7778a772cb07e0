// RISC-V names all of its extensions in one -march, and older compilers insist on the canonical order.
#include "toolchain/isa/selection.hpp"

#include <algorithm>
#include <tuple>

namespace buildprobe {
namespace {

constexpr std::string_view canonical_letters = "iemafdqlcbkjtpvh";
/// The first letters of the longer names, in their order.
constexpr std::string_view long_name_prefixes = "zsx";
/// The macro of an extension holds its version, and this is 1.0.
constexpr int riscv_version_one = 1'000'000;

/// What the letter g stands for.
Words general_extensions() { return {"i", "m", "a", "f", "d", "zicsr", "zifencei"}; }

bool is_isa_string(std::string_view name) { return starts_with_any(name, {"rv32", "rv64"}); }

/// Single letters lose their versions; longer names keep theirs, which experimental extensions must state.
Words extensions_in(std::string_view isa) {
  Words extensions;
  for (const std::string_view part : split(isa.substr(4), '_')) {
    const std::size_t long_name = part.find_first_of(long_name_prefixes);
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

/// Those that the compiler's macros show. Other macros of this form, such as __riscv_xlen, have small values.
Words targeted_extensions(const Compiler& compiler) {
  constexpr std::string_view prefix = "__riscv_";
  Words extensions;
  for (const auto& macro : compiler.macros)
    if (macro.first.starts_with(prefix) && macro.first.find('_', prefix.size()) == std::string::npos &&
        macro_number(compiler, macro.first) >= riscv_version_one)
      extensions.push_back(macro.first.substr(prefix.size()));
  return extensions;
}

/// Sorts in the canonical order: single letters, then the z names by their second letter, then the s and x names.
std::tuple<std::size_t, std::size_t, std::string> canonical_place(const std::string& name) {
  if (name.size() == 1)
    return {0, canonical_letters.find(name[0]), name};
  if (name[0] == 'z')
    return {1, canonical_letters.find(name[1]), name};
  return {1 + long_name_prefixes.find(name[0]), 0, name};
}

std::string isa_string(const std::string& width, Words extensions) {
  std::sort(extensions.begin(), extensions.end(), [](const std::string& left, const std::string& right) {
    return canonical_place(left) < canonical_place(right);
  });
  const auto is_enabled = [&](const std::string& name) { return has_word(extensions, name); };
  const Words general_letters{"i", "m", "a", "f", "d"};
  std::string isa = width;
  Words implied;
  if (std::all_of(general_letters.begin(), general_letters.end(), is_enabled)) {
    isa += 'g';
    implied = concat(general_extensions(), {"zmmul"});
  }
  for (const std::string& name : extensions) {
    if (has_word(implied, name))
      continue;
    if (name.size() != 1)
      isa += '_';
    isa += name;
  }
  return isa;
}

} // namespace

Words merge_riscv_flags(const Compiler& compiler, const Words& wanted) {
  const Words asked = values_after(wanted, "-march=");
  if (asked.empty() || !std::all_of(asked.begin(), asked.end(), is_isa_string))
    return wanted;
  const std::string own = last_value_after(compiler.user_flags(), "-march=");
  Words extensions = is_isa_string(own) ? extensions_in(own) : targeted_extensions(compiler);
  // A feature's flag has to name a whole architecture, such as rv64gcv. Only what it adds to rv64gc is taken, so as not
  // to force compressed or floating-point instructions on a target without them.
  Words base;
  if (!extensions.empty())
    base = concat(general_extensions(), {"c"});
  for (const std::string& isa : asked)
    for (const std::string& name : extensions_in(isa))
      if (!has_word(base, name))
        append_new(extensions, {name});
  const std::string width = compiler.target.arch == "riscv32" ? "rv32" : "rv64";
  return concat({"-march=" + isa_string(width, extensions)}, other_flags(wanted, {"-march="}));
}

} // namespace buildprobe
