// The start file that -ffast-math adds has no name in a stripped library, differs between compilers, and is not the
// only code that does this. So the initialiser is run in the abstract, along both sides of each branch. All that is
// kept of a value is which of its bits are sure to be 1. Whatever is not understood gives a value with none, and so
// does the mode that the initialiser finds. To put a saved mode back therefore clears the bits again, and doubt raises
// no alarm.
#include "diagnose/audit/flush_trace.hpp"

#include "base/format.hpp"
#include "diagnose/audit/disassembly.hpp"
#include "diagnose/objects/flow.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace buildprobe {
namespace {

struct TracedInstruction {
  std::uint64_t next = 0;
  std::string mnemonic;
  Words operands;
  std::string text; ///< With the disassembler's comment.
};

/// One way through the initialiser, up to some instruction.
struct TracedPath {
  struct Frame {
    AddressRange function;
    std::uint64_t address = 0;
    std::map<std::string, std::uint64_t> stack; ///< By the operand that names a slot.
  };
  std::vector<Frame> frames;
  std::map<std::string, std::uint64_t> registers;
  std::map<std::uint64_t, std::uint64_t> variables; ///< By address, once they were read or written.
  /// Unoptimised code of Clang's names a slot through a register, in the instruction after a `lea`.
  Words last_address_load;
  std::uint64_t mode = 0;
  FlushToZero last_write;
};

class FlushTrace {
public:
  FlushTrace(StartCode& code, const DisassembleRange& disassemble)
      : code_(code), disassemble_(disassemble), is_arm_(code.arch() == "aarch64") {}

  std::optional<FlushToZero> run(std::uint64_t initialiser) {
    waiting_.emplace_back();
    enter(initialiser, waiting_.back());
    while (!waiting_.empty()) {
      TracedPath path = std::move(waiting_.back());
      waiting_.pop_back();
      while (step(path))
        ;
    }
    // Which branches go together is not known. So where the mode is put back at all, a path that skips that is doubted.
    if (!flushing_ || (ends_clean_ && restores_))
      return std::nullopt;
    flushing_->is_certain = !ends_clean_;
    return flushing_;
  }

private:
  static constexpr std::size_t most_steps = 100'000;

  /// FPCR.FZ; or MXCSR's FTZ for results and DAZ for operands.
  bool flushes(std::uint64_t mode) const { return (mode & (is_arm_ ? 1U << 24U : 0x8040U)) != 0; }

  void enter(std::uint64_t address, TracedPath& path) {
    const AddressRange function = code_.function_from(address);
    path.frames.push_back({function, address});
    if (!disassembled_.insert(address).second)
      return;
    const InstructionTable no_rules;
    DisassemblyScan scan(no_rules, code_.arch(), {});
    for (const std::string& line : disassemble_(function))
      if (const std::optional<Instruction> one = scan.read(line)) {
        std::string text = format_text("{} {}", one->mnemonic, one->operands);
        Words operands = objects::split_operands(one->operands);
        instructions_[one->address] = {one->address + one->size, std::string(one->mnemonic), std::move(operands),
                                       std::move(text)};
      }
  }

  /// Returns whether the path goes on.
  bool step(TracedPath& path) {
    if (path.frames.empty()) {
      if (flushes(path.mode))
        flushing_ = path.last_write;
      else
        ends_clean_ = true;
      return false;
    }
    std::vector<std::uint64_t> place{flushes(path.mode) ? 1U : 0U};
    for (const TracedPath::Frame& frame : path.frames)
      place.push_back(frame.address);
    TracedPath::Frame& frame = path.frames.back();
    const auto found = instructions_.find(frame.address);
    // A path runs off the end of a function after a call that never returns.
    if (found == instructions_.end() || !frame.function.holds(frame.address) || visited_.size() > most_steps ||
        !visited_.insert(place).second)
      return false;
    const TracedInstruction& instruction = found->second;
    frame.address = instruction.next;
    if (starts_with_any(instruction.text, {"ret", "repz ret", "rep ret"}))
      path.frames.pop_back();
    else if (objects::is_call_or_jump(instruction.mnemonic) || is_one_of(instruction.mnemonic, {"br", "blr"}))
      return branch(instruction, path);
    else if (!instruction.operands.empty() && is_arm_)
      execute_arm(instruction, path);
    else if (!instruction.operands.empty())
      execute_x86(instruction, path);
    return !is_one_of(instruction.mnemonic, {"ud2", "hlt", "brk"});
  }

  bool branch(const TracedInstruction& instruction, TracedPath& path) {
    constexpr int hexadecimal = 16;
    if (instruction.operands.empty())
      return false;
    if (objects::is_conditional_branch(instruction.mnemonic))
      waiting_.push_back(path);
    const bool is_call = starts_with_any(instruction.mnemonic, {"call", "bl"});
    const std::string& operand = instruction.operands.back();
    const std::uint64_t target = std::strtoull(operand.c_str(), nullptr, hexadecimal);
    if (!is_call && path.frames.back().function.holds(target)) {
      path.frames.back().address = target;
      return true;
    }
    StartCode::Callee callee = code_.called_at(target);
    if (operand.starts_with('*') && operand.ends_with("(%rip)"))
      callee = code_.called_through(instruction.next + std::strtoull(operand.c_str() + 1, nullptr, 0));
    if (!is_call)
      path.frames.pop_back();
    if (path.frames.size() <= StartCode::deepest_call && code_.may_write_mode(callee.address)) {
      enter(callee.address, path);
      return true;
    }
    if (is_one_of(callee.name, {"fesetenv", "feupdateenv", "fesetmode"}))
      set_mode(0, instruction, path);
    path.registers.clear();
    return true;
  }

  void set_mode(std::uint64_t mode, const TracedInstruction& instruction, TracedPath& path) {
    restores_ = restores_ || (flushes(path.mode) && !flushes(mode));
    if (!flushes(path.mode))
      path.last_write = {path.frames.back().function, instruction.text};
    path.mode = mode;
  }

  /// Where the bits of a register or a slot of the stack are kept; null for any other operand.
  static std::uint64_t* place_of(const std::string& operand, TracedPath& path) {
    if (const std::string name = objects::register_name(operand); !name.empty())
      return &path.registers[name];
    if (contains_any(operand, {"sp)", "bp)", "[sp", "[x29"}))
      return &path.frames.back().stack[operand];
    return nullptr;
  }

  /// The same for an x86 operand that names one of the file's variables, directly or through a register.
  std::uint64_t* variable_of(const std::string& operand, std::uint64_t next, TracedPath& path) const {
    std::uint64_t address = 0;
    if (operand.ends_with("(%rip)"))
      address = next + std::strtoull(operand.c_str(), nullptr, 0);
    else if (operand.starts_with('(') && place_of(operand, path) == nullptr)
      address = bits_of(operand.substr(1, operand.size() - 2), path);
    if (address == 0)
      return nullptr;
    return &path.variables.try_emplace(address, code_.initial_value(address)).first->second;
  }

  static std::uint64_t bits_of(const std::string& operand, TracedPath& path) {
    if (const std::uint64_t* place = place_of(operand, path))
      return *place;
    return objects::immediate_value(operand).value_or(0);
  }

  static void store(const std::string& operand, std::uint64_t bits, TracedPath& path) {
    if (std::uint64_t* place = place_of(operand, path))
      *place = bits;
  }

  void execute_x86(const TracedInstruction& instruction, TracedPath& path) {
    const std::string& mnemonic = instruction.mnemonic;
    Words operands = instruction.operands;
    if (const Words load = std::exchange(path.last_address_load, {}); !load.empty())
      std::replace(operands.begin(), operands.end(), format_text("({})", load.back()), load.front());
    if (mnemonic.starts_with("lea"))
      path.last_address_load = operands;
    const std::string& target = operands.back();
    const auto is = [&](const std::string& stem) {
      return mnemonic == stem || (glob_matches(stem + "?", mnemonic) && contains("bwlq", mnemonic.substr(stem.size())));
    };
    // An operation on %al or %ah leaves the other bits of the register alone.
    const unsigned shift = glob_matches("%?h", target) ? 8 : 0;
    const bool is_byte = shift != 0 || glob_matches("%*l", target);
    const std::uint64_t written = is_byte ? std::uint64_t{0xff} << shift : ~std::uint64_t{0};
    const auto place = [&](const std::string& operand) {
      std::uint64_t* variable = variable_of(operand, instruction.next, path);
      return variable != nullptr ? variable : place_of(operand, path);
    };
    const std::uint64_t* from = place(operands.front());
    std::uint64_t nowhere = 0;
    std::uint64_t* const to = place(target);
    std::uint64_t& bits = to != nullptr ? *to : nowhere;
    const std::uint64_t source = (from != nullptr ? *from : bits_of(operands.front(), path)) << shift & written;
    if (mnemonic.ends_with("ldmxcsr"))
      set_mode(source, instruction, path);
    else if (mnemonic.ends_with("stmxcsr"))
      bits = path.mode;
    else if (contains(mnemonic, "xrstor"))
      set_mode(0, instruction, path);
    else if (is("mov"))
      bits = (bits & ~written) | source;
    else if (is("or"))
      bits |= source;
    else if (is("and"))
      bits &= source | ~written;
    else if (!starts_with_any(mnemonic, {"cmp", "test", "push"}))
      bits = 0;
  }

  void execute_arm(const TracedInstruction& instruction, TracedPath& path) {
    const std::string& mnemonic = instruction.mnemonic;
    const Words& operands = instruction.operands;
    const auto bits = [&](std::size_t index) { return index < operands.size() ? bits_of(operands[index], path) : 0; };
    const bool is_plain = operands.size() == 3; // A fourth operand would shift the third.
    if (mnemonic == "msr" && to_lower(operands.front()) == "fpcr")
      set_mode(bits(1), instruction, path);
    else if (mnemonic == "mrs" && to_lower(operands.back()) == "fpcr")
      store(operands.front(), path.mode, path);
    else if (is_one_of(mnemonic, {"mov", "ldr", "ldur", "ldrsw", "sxtw"}))
      store(operands.front(), bits(1), path);
    else if (is_one_of(mnemonic, {"str", "stur"}))
      store(operands.back(), bits(0), path);
    else if (mnemonic == "movk" && operands.back() == "lsl #16")
      store(operands.front(), bits(1) << 16U, path);
    else if (mnemonic == "orr")
      store(operands.front(), bits(1) | (is_plain ? bits(2) : 0), path);
    else if (mnemonic == "and" && is_plain)
      store(operands.front(), bits(1) & bits(2), path);
    else if (mnemonic.starts_with("st"))
      store(operands.back(), 0, path);
    else if (mnemonic == "ldp")
      path.registers.clear();
    else if (!is_one_of(mnemonic, {"cmp", "tst"}))
      store(operands.front(), 0, path);
  }

  StartCode& code_;
  const DisassembleRange& disassemble_;
  bool is_arm_;
  std::set<std::uint64_t> disassembled_;
  std::map<std::uint64_t, TracedInstruction> instructions_;
  std::vector<TracedPath> waiting_;
  std::set<std::vector<std::uint64_t>> visited_; ///< Whether the mode flushed, and the address in each frame.
  std::optional<FlushToZero> flushing_;
  bool ends_clean_ = false, restores_ = false;
};

} // namespace

std::optional<FlushToZero> trace_flush_to_zero(StartCode& code, std::uint64_t initialiser,
                                               const DisassembleRange& disassemble) {
  if (!code.may_write_mode(initialiser))
    return std::nullopt;
  return FlushTrace(code, disassemble).run(initialiser);
}

} // namespace buildprobe
