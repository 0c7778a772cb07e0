#pragma once
// Sorts the instructions of a disassembly into instruction sets. Pure.

#include "model/diagnosis_data.hpp"
#include "model/finding.hpp"

#include <cstdint>
#include <set>
#include <unordered_map>

namespace buildprobe {

struct FunctionAbove {
  std::string name;
  std::set<std::string> features;
  std::string instruction; ///< The first one that the baseline lacks.
};

/// The views point into the line that it was read from, or into the table.
struct Instruction {
  std::uint64_t address = 0, size = 0;
  std::string_view mnemonic, operands;
  std::string_view feature; ///< Its instruction set, if the baseline lacks that.
};

class DisassemblyScan {
public:
  /// `table` must outlive the scan. `allowed` are the features of the baseline.
  DisassemblyScan(const InstructionTable& table, const std::string& arch, Words allowed);

  /// Takes a line of `objdump -d`, GNU's or LLVM's. Returns the instruction, if it is one.
  std::optional<Instruction> read(std::string_view line);
  const std::vector<FunctionAbove>& functions() const { return functions_; }
  /// Whether the code asks the CPU for its features somewhere.
  bool checks_cpu() const { return checks_cpu_; }

  /// Whether the disassembler lost its way, as it does in a stripped file that mixes Arm and Thumb code.
  bool is_garbled() const { return undefined_instructions_ > most_undefined_instructions; }
  /// Whether it met what looks like an instruction that is newer than the disassembler.
  bool has_unknown_instructions() const { return has_unknown_instructions_; }

private:
  /// A few come from data that lies among the code.
  static constexpr std::size_t most_undefined_instructions = 8;

  const InstructionRule* rule_for(std::string_view encoding, std::string_view mnemonic, std::string_view operands);

  std::vector<const InstructionRule*> rules_;
  std::unordered_map<std::string, std::vector<const InstructionRule*>> rules_of_mnemonic_;
  Words allowed_;
  bool is_x86_;
  std::string function_;
  std::string previous_instruction_;
  std::size_t undefined_instructions_ = 0;
  bool function_is_listed_ = false;
  bool checks_cpu_ = false;
  bool has_unknown_instructions_ = false;
  std::vector<FunctionAbove> functions_;
};

/// The note for a file of which `has_unknown_instructions` holds.
Finding unknown_instructions_finding(const std::string& file);

} // namespace buildprobe
