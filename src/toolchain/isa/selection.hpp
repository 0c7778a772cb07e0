#pragma once

#include "model/toolchain.hpp"

// The parts of `merge_isa_flags`, which differ by architecture. Each has its contract.
namespace buildprobe {

/// What follows `prefix` in each flag that starts with it.
Words values_after(const Words& flags, std::string_view prefix);
/// The last of those, which is the one that counts; or "".
std::string last_value_after(const Words& flags, std::string_view prefix);
/// Without those that start with one of `prefixes`.
Words other_flags(const Words& flags, std::initializer_list<std::string_view> prefixes);
/// The value of a macro that the compiler defines under the user's flags; 0 if it is undefined or no number.
int macro_number(const Compiler& compiler, const std::string& name);

std::vector<Words> merge_arm_flags(const Compiler& compiler, const Words& wanted);
Words merge_riscv_flags(const Compiler& compiler, const Words& wanted);

} // namespace buildprobe
