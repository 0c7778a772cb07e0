#pragma once

#include "diagnose/experiment.hpp"

// Variants of a compiler that differ in the flags that choose instruction sets.
namespace buildprobe {

/// Whether the flag may turn instruction sets on or off.
bool is_cpu_flag(const Words& group);
/// The compiler with `flags` in place of the user's CPU flags.
Compiler with_cpu_flags(const Compiler& compiler, const Words& flags);
/// The instruction-set probes that a variant targets.
Words features_of(const ToolchainUnderTest& tested, const Compiler& variant);
Words words_except(Words words, const Words& others);

/// A shell command that fails with `error` unless a probe's `macro` test comes out as `wanted`.
std::string script_testing_macro(Compiler compiler, const std::string& macro, bool wanted, const std::string& error);
/// The same for an instruction set.
std::string script_testing_feature(const ToolchainUnderTest& tested, const Compiler& compiler,
                                   const std::string& feature, bool wanted);

} // namespace buildprobe
