// Both passes know a handful of instructions and forget what any other might have changed, so they err towards knowing
// nothing.
#include "diagnose/objects/flow.hpp"

#include <algorithm>
#include <cstdlib>

namespace buildprobe::objects {
namespace {

bool takes_telling_argument(const Reference& reference) {
  return is_one_of(reference.symbol, {"atexit", "__cxa_atexit", "on_exit", "getauxval", "__getauxval"});
}

/// The variables that __builtin_cpu_supports reads.
bool is_cpu_model(const Reference& reference) {
  return is_one_of(reference.symbol, {"__cpu_model", "__cpu_features2"});
}

/// Runs a function of x86-64 on numbers, with each bit of the compiler's record of the CPU taken as 0.
class FallbackTrace {
public:
  FallbackTrace(const std::vector<FlowStep>& steps, const Piece& function) : steps_(steps), function_(function) {
    for (const FlowStep& step : steps)
      if (step.target)
        targets_.insert(*step.target);
  }

  std::vector<Deed> run() {
    std::vector<Deed> deeds;
    for (std::size_t index = 0; index < steps_.size() && visited_.insert(steps_[index].address).second;) {
      const FlowStep& step = steps_[index];
      if (!step.feature.empty())
        deeds.push_back({step.feature});
      if (starts_with_any(step.mnemonic, {"ret", "ud", "hlt", "int", "rep", "notrack"}))
        break;
      if (!is_call_or_jump(step.mnemonic)) {
        execute(step);
        ++index;
        continue;
      }
      const bool is_call = step.mnemonic.starts_with("call");
      std::optional<bool> is_taken = true;
      if (is_conditional_branch(step.mnemonic))
        is_taken = holds(std::string_view(step.mnemonic).substr(1));
      // A loop is left after one round.
      if (is_conditional_branch(step.mnemonic) && step.target && visited_.contains(*step.target)) {
        forget();
        is_taken = false;
      }
      if (!is_taken)
        break;
      if (*is_taken && step.reference)
        deeds.push_back({.call = *step.reference});
      if (is_call)
        forget();
      if (!*is_taken || (is_call && returns(index)))
        ++index;
      else
        index = step.target && !is_call ? index_at(*step.target) : steps_.size();
    }
    return deeds;
  }

private:
  using Number = std::optional<std::int64_t>;
  /// Stands for the address of the record. No number of 32 bits is mistaken for it.
  static constexpr std::int64_t model_address = std::int64_t{1} << 40U;

  std::size_t index_at(std::uint64_t address) const {
    const auto is_before = [&](const FlowStep& step) { return step.address < address; };
    return static_cast<std::size_t>(std::partition_point(steps_.begin(), steps_.end(), is_before) - steps_.begin());
  }

  /// What follows a call that never returns is reached by a jump, or by an exception.
  bool returns(std::size_t call) const {
    const std::optional<std::size_t>& reference = steps_[call].reference;
    if (reference && contains_any(function_.references[*reference].symbol, {"throw", "abort", "_Unwind_Resume"}))
      return false;
    const auto is_padding = [](const FlowStep& step) {
      return starts_with_any(step.mnemonic, {"nop", "xchg", "cs", "data16"});
    };
    const auto next =
        std::find_if_not(steps_.begin() + static_cast<std::ptrdiff_t>(call) + 1, steps_.end(), is_padding);
    return next != steps_.end() && !targets_.contains(next->address);
  }

  void forget() {
    values_.clear();
    difference_.reset();
  }

  /// Whether a condition such as "ne" holds.
  std::optional<bool> holds(std::string_view condition) const {
    if (!difference_)
      return std::nullopt;
    // No known number is negative, so signed and unsigned conditions agree.
    if (is_one_of(condition, {"e", "ne"}))
      return (*difference_ == 0) == (condition == "e");
    if (is_one_of(condition, {"l", "b", "ge", "ae"}))
      return (*difference_ < 0) == (condition.size() == 1);
    if (is_one_of(condition, {"g", "a", "le", "be"}))
      return (*difference_ > 0) == (condition.size() == 1);
    return std::nullopt;
  }

  /// A register or a variable on the stack. Empty for anything else.
  static std::string slot_of(const std::string& operand) {
    return operand.ends_with("(%rbp)") ? operand : register_name(operand);
  }

  Number stored(const std::string& slot) const {
    const auto found = values_.find(slot);
    return found == values_.end() ? Number{} : found->second;
  }

  Number read(const FlowStep& step, const std::string& operand) const {
    const bool is_register = !register_name(operand).empty();
    const std::optional<std::uint64_t> immediate = immediate_value(operand);
    const bool has_memory = std::any_of(step.operands.begin(), step.operands.end(), [](const std::string& one) {
      return !starts_with_any(one, {"$", "%"});
    });
    if (step.reference && !is_register && !(immediate && has_memory)) {
      if (!is_cpu_model(function_.references[*step.reference]))
        return std::nullopt;
      // Its members have 32 bits, so a load of 64 is of its address.
      const std::string& result = step.operands.back();
      return immediate || (result.starts_with("%r") && !result.ends_with('d') && !result.ends_with('b')) ? model_address
                                                                                                         : 0;
    }
    if (immediate)
      return *immediate <= std::numeric_limits<std::int32_t>::max() ? Number(*immediate) : std::nullopt;
    if (const std::size_t open = operand.find('(');
        open != std::string::npos && !contains(operand, ",") &&
        stored(register_name(operand.substr(open + 1, operand.size() - open - 2))) == model_address)
      return 0;
    const Number value = stored(slot_of(operand));
    // A part of a register has the value of the whole only if that is small.
    constexpr std::int64_t largest_byte = 0x7f;
    const bool is_part = is_register && !starts_with_any(operand, {"%e", "%r"});
    return is_part && (value > largest_byte || (operand.ends_with('h') && value != 0)) ? std::nullopt : value;
  }

  void write(const std::string& operand, Number value) {
    const std::string slot = slot_of(operand);
    if (slot.empty())
      return;
    // A byte leaves the rest of its register as it was. Compilers then read only that byte, unless it is the high one.
    if (operand.starts_with('%') && operand.ends_with('h'))
      value.reset();
    values_[slot] = value;
  }

  void execute(const FlowStep& step) {
    const std::string& name = step.mnemonic;
    const auto is = [&](std::string_view stem) {
      return name.starts_with(stem) && (name == stem || is_one_of(name.substr(stem.size()), {"b", "w", "l", "q"}));
    };
    if (starts_with_any(name, {"nop", "endbr", "push", "vzero"}))
      return;
    if (name.starts_with("set") && step.operands.size() == 1) {
      const std::optional<bool> result = holds(std::string_view(name).substr(3));
      write(step.operands[0], result ? Number(*result ? 1 : 0) : std::nullopt);
      return;
    }
    if (step.operands.size() != 2) {
      forget();
      return;
    }
    const std::string& result = step.operands[1];
    const Number source = read(step, step.operands[0]);
    const Number old = read(step, result);
    if (is("mov") || is("movabs") || name.starts_with("movz")) {
      write(result, source);
    } else if (is("lea")) {
      write(result, source == model_address ? source : std::nullopt);
    } else if (is("and") || is("test")) {
      difference_ = source && old ? Number(*source & *old) : std::nullopt;
      if (source == 0 || old == 0)
        difference_ = 0;
      if (is("and"))
        write(result, difference_);
    } else if (is("cmp")) {
      difference_ = source && old ? Number(*old - *source) : std::nullopt;
    } else if (is("xor") && step.operands[0] == result) {
      write(result, difference_ = 0);
    } else if (starts_with_any(name, {"mov", "cvt"}) ||
               (result.starts_with("%xmm") && !contains_any(name, {"comi", "test"}))) {
      // These leave the flags alone, so compilers put them between a test and its branch.
      write(result, std::nullopt);
    } else {
      forget();
    }
  }

  const std::vector<FlowStep>& steps_;
  const Piece& function_;
  std::set<std::uint64_t> targets_, visited_;
  std::map<std::string, Number> values_;
  Number difference_; ///< The flags, as the result that set them.
};

} // namespace

std::optional<std::uint64_t> immediate_value(const std::string& operand) {
  if (!starts_with_any(operand, {"$", "#"}))
    return std::nullopt;
  return std::strtoull(operand.c_str() + 1, nullptr, 0);
}

std::string register_name(std::string_view operand) {
  constexpr std::string_view digits = "0123456789";
  if (starts_with_any(operand, {"%r", "x", "w"})) {
    const std::string_view rest = operand.substr(operand.front() == '%' ? 2 : 1);
    if (!rest.empty() && digits.find(rest.front()) != std::string_view::npos)
      return std::string(rest.substr(0, rest.find_first_not_of(digits)));
  }
  if (!operand.starts_with('%') || contains_any(operand, {"mm", ":", "%st", "%k"}))
    return "";
  operand.remove_prefix(starts_with_any(operand, {"%r", "%e"}) ? 2 : 1);
  if (operand.size() > 1 && contains("xlh", operand.substr(operand.size() - 1)))
    operand.remove_suffix(1);
  return std::string(operand);
}

Words split_operands(std::string_view text) {
  text = text.substr(0, std::min({text.find("# "), text.find("//"), text.find(" <")}));
  Words operands;
  std::size_t start = 0;
  bool is_nested = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    is_nested = text[at] == '(' || text[at] == '[' || (is_nested && text[at] != ')' && text[at] != ']');
    if (text[at] == ',' && !is_nested) {
      operands.emplace_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (const std::string_view last = trim(text.substr(start)); !last.empty())
    operands.emplace_back(last);
  return operands;
}

bool is_conditional_branch(std::string_view mnemonic) {
  return (mnemonic.starts_with('j') && !mnemonic.starts_with("jmp")) ||
         starts_with_any(mnemonic, {"b.", "cbz", "cbnz", "tbz", "tbnz"});
}

bool is_call_or_jump(std::string_view mnemonic) {
  return starts_with_any(mnemonic, {"call", "jmp"}) || mnemonic == "b" || mnemonic == "bl" ||
         is_conditional_branch(mnemonic);
}

bool has_telling_arguments(const Piece& function) {
  return std::any_of(function.references.begin(), function.references.end(), takes_telling_argument);
}

bool has_fallback_path(const Piece& function, const std::string& arch) {
  return arch == "x86_64" &&
         (function.name == "main" || std::any_of(function.references.begin(), function.references.end(), is_cpu_model));
}

void note_arguments(const std::vector<FlowStep>& steps, const std::string& arch, Piece& function) {
  struct Argument {
    std::optional<std::uint64_t> constant;
    std::optional<std::size_t> address;
  };
  const bool is_x86 = arch == "x86_64";
  std::set<std::uint64_t> targets;
  for (const FlowStep& step : steps)
    if (step.target)
      targets.insert(*step.target);
  std::map<std::string, Argument> registers;
  for (const FlowStep& step : steps) {
    if (targets.contains(step.address))
      registers.clear();
    if (is_call_or_jump(step.mnemonic) || starts_with_any(step.mnemonic, {"blr", "ret", "cpuid"})) {
      if (step.reference && takes_telling_argument(function.references[*step.reference])) {
        const Argument& first = registers[is_x86 ? "di" : "0"];
        function.references[*step.reference].constant_argument = first.constant;
        function.references[*step.reference].address_argument = first.address;
      }
      if (!is_conditional_branch(step.mnemonic))
        registers.clear();
    } else if (!step.operands.empty()) {
      const std::string& source = is_x86 ? step.operands.front() : step.operands.back();
      const bool is_move = step.operands.size() == 2 && is_one_of(step.mnemonic, {"mov", "movl", "movq"});
      Argument value{.address = step.reference};
      if (is_move && !step.reference)
        value = register_name(source).empty() ? Argument{immediate_value(source)} : registers[register_name(source)];
      registers[register_name(is_x86 ? step.operands.back() : step.operands.front())] = value;
    }
  }
}

std::vector<Deed> trace_fallback_path(const std::vector<FlowStep>& steps, const Piece& function) {
  return FallbackTrace(steps, function).run();
}

} // namespace buildprobe::objects
