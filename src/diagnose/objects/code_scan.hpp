#pragma once
// Adds to an object's pieces what only their instructions show. Pure.

#include "diagnose/audit/disassembly.hpp"
#include "diagnose/objects/flow.hpp"

namespace buildprobe::objects {

class CodeScan {
public:
  /// `table` and `object` must outlive the scan.
  CodeScan(const InstructionTable& table, const Words& baseline, ObjectFile& object)
      : scan_(table, object.arch, baseline), object_(object) {}

  /// Takes a line of `objdump -d -w`, GNU's or LLVM's.
  void read(std::string_view line);
  /// Comes after the last line.
  void finish() { leave_piece(); }
  bool has_unknown_instructions() const { return scan_.has_unknown_instructions(); }

private:
  std::size_t piece_at(std::uint64_t offset) const;
  FlowStep note_target(const Instruction& instruction, bool is_jump, std::size_t index);
  void enter_piece(std::size_t index);
  void leave_piece();

  DisassemblyScan scan_;
  ObjectFile& object_;
  std::size_t next_section_ = 0;
  const CodeSection* section_ = nullptr;
  std::map<std::size_t, int> branches_seen_; ///< By piece.
  std::size_t piece_ = no_piece;
  bool keeps_steps_ = false;
  std::vector<FlowStep> steps_; ///< Those of `piece_`, if its flow is of interest.
};

} // namespace buildprobe::objects
