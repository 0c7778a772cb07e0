// A disassembly has millions of lines and few distinct mnemonics. So the globs of data/instructions.toml are matched
// once for each mnemonic, and a line is tested only against the rules that its mnemonic can have.
#include "diagnose/audit/disassembly.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace buildprobe {
namespace {

bool matches_any_glob(const Words& globs, std::string_view text) {
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) { return glob_matches(glob, text); });
}

/// From "0000000000001129 <name>:", or Mach-O's "name:".
std::string_view labelled_function(std::string_view line) {
  line.remove_suffix(1);
  if (line.ends_with('>') && contains(line, " <"))
    line = line.substr(line.find(" <") + 2, line.size() - line.find(" <") - 3);
  return line.substr(0, line.find('@'));
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

/// On x86, data among the code is common, and all new instructions start with one of three prefixes: EVEX, VEX and
/// REX2.
bool is_unknown_instruction(std::string_view encoding, std::string_view instruction, bool is_x86) {
  if (is_x86)
    return starts_with_any(encoding, {"62", "c4", "d5"}) && contains_any(instruction, {"(bad)", "<unknown>"});
  return starts_with_any(instruction, {"<unknown>", ".4byte", ".insn"}) || instruction.ends_with("; undefined");
}

} // namespace

DisassemblyScan::DisassemblyScan(const InstructionTable& table, const std::string& arch, Words allowed)
    : allowed_(std::move(allowed)), is_x86_(arch.starts_with("x86")) {
  for (const InstructionRule& rule : table.rules)
    if (has_word(rule.arch, arch))
      rules_.push_back(&rule);
}

const InstructionRule* DisassemblyScan::rule_for(std::string_view encoding, std::string_view mnemonic,
                                                 std::string_view operands) {
  const auto [entry, is_new] = rules_of_mnemonic_.try_emplace(std::string(mnemonic));
  if (is_new)
    for (const InstructionRule* rule : rules_)
      if (matches_any_glob(rule->mnemonics, mnemonic))
        entry->second.push_back(rule);
  for (const InstructionRule* rule : entry->second)
    if (encoding.starts_with(rule->first_byte) &&
        (rule->after.empty() || glob_matches(rule->after, previous_instruction_)) &&
        (rule->operands.empty() || matches_any_glob(rule->operands, operands)))
      return rule;
  return nullptr;
}

std::optional<Instruction> DisassemblyScan::read(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos)
    return std::nullopt;
  if (line.back() == ':' && line.front() != ' ') {
    function_ = labelled_function(line);
    function_is_listed_ = false;
    return std::nullopt;
  }
  // ADDRESS: BYTES<tab>MNEMONIC OPERANDS, where a prefix such as {vex} may come before the mnemonic.
  const std::string_view encoding = trim(line.substr(colon + 1));
  const std::size_t tab = encoding.find('\t');
  if (tab == std::string_view::npos)
    return std::nullopt;
  const std::string_view instruction = trim(encoding.substr(tab));
  std::string_view operands = instruction;
  std::string_view mnemonic = take_word(operands);
  if (mnemonic.starts_with('{'))
    mnemonic = take_word(operands);
  checks_cpu_ = checks_cpu_ || mnemonic == "cpuid";
  const InstructionRule* rule = rule_for(encoding, mnemonic, operands.substr(0, operands.find('<')));
  previous_instruction_ = instruction;
  has_unknown_instructions_ = has_unknown_instructions_ || is_unknown_instruction(encoding, instruction, is_x86_);
  if (contains(instruction, "<UNDEFINED>"))
    ++undefined_instructions_;
  const auto is_digit = [](char letter) { return letter != ' '; };
  const auto digits = std::count_if(encoding.begin(), encoding.begin() + static_cast<std::ptrdiff_t>(tab), is_digit);
  Instruction decoded{.size = static_cast<std::uint64_t>(digits) / 2, .mnemonic = mnemonic, .operands = operands};
  const std::string_view address = trim(line.substr(0, colon));
  constexpr int base = 16;
  std::from_chars(address.data(), address.data() + address.size(), decoded.address, base);
  if (rule == nullptr || rule->feature.empty() || has_word(allowed_, rule->feature))
    return decoded;
  decoded.feature = rule->feature;
  if (!std::exchange(function_is_listed_, true))
    functions_.push_back({.name = function_, .instruction = format_text("{} {}", mnemonic, operands)});
  functions_.back().features.insert(rule->name.empty() ? rule->feature : rule->name);
  return decoded;
}

Finding unknown_instructions_finding(const std::string& file) {
  return {.code = "not-examined",
          .severity = Severity::note,
          .message = format_text("Some code of {} was not examined: it holds data, or instructions that the "
                                 "disassembler does not know",
                                 file),
          .fix = "Install an llvm-objdump that is as new as the compiler"};
}

} // namespace buildprobe
