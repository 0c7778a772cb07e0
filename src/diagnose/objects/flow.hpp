#pragma once
// Follows values through the instructions of one function. Pure.

#include "diagnose/objects/object_file.hpp"

namespace buildprobe::objects {

/// An instruction, as GNU's or LLVM's objdump prints it.
struct FlowStep {
  std::uint64_t address = 0;
  std::string mnemonic;
  Words operands;
  std::string feature;                  ///< Its instruction set, if the baseline lacks that.
  std::optional<std::size_t> reference; ///< An index among those of the function.
  std::optional<std::uint64_t> target;  ///< Of a jump within the function.
};

/// Without the comment that may follow them.
Words split_operands(std::string_view text);
std::optional<std::uint64_t> immediate_value(const std::string& operand);
/// One name for all widths of a register: "a" for %eax and %al, "8" for %r8d and for w8. Empty for other operands.
std::string register_name(std::string_view operand);
bool is_conditional_branch(std::string_view mnemonic);
bool is_call_or_jump(std::string_view mnemonic);

/// Whether the functions below would learn anything that is used. Known before the disassembly.
bool has_telling_arguments(const Piece& function);
bool has_fallback_path(const Piece& function, const std::string& arch);

/// Sets the arguments of the function's calls of atexit, getauxval and their kin.
void note_arguments(const std::vector<FlowStep>& steps, const std::string& arch, Piece& function);
/// For x86-64. It ends where the way on depends on anything but constants and __builtin_cpu_supports.
std::vector<Deed> trace_fallback_path(const std::vector<FlowStep>& steps, const Piece& function);

} // namespace buildprobe::objects
