#pragma once

#include "invoke/invoker.hpp"
#include "model/finding.hpp"
#include "model/result.hpp"

namespace buildprobe {

struct Sanity {
  /// `only_warnings_fail`: nothing builds, but only because the user's flags turn a warning into an error. Questions
  /// and feature probes can still be answered.
  enum class Health { sound, only_warnings_fail, broken };
  Health health = Health::sound;
  /// Why it is not sound, with the culprits; and stray flags.
  Findings findings;
  Cause cause = Cause::none; ///< Of its failure.
};

/// Builds a small program with one standalone compiler and the user's flags.
Sanity check_sanity(Invoker& invoker, const Toolchain& toolchain, const Compiler& compiler);
/// All of them.
Sanity check_sanity(Invoker& invoker, const Toolchain& toolchain);

/// Compiles and, unless `compile_only`, links that program with the compiler's user flags. Returns the last step taken,
/// whose output includes the compile's. Run, the program prints `control_greeting`, unless
/// only one that prints nothing can be linked.
ToolResult build_control(Invoker& invoker, const Compiler& compiler, bool compile_only);
/// The first step of `build_control` for a toolchain that links.
ToolResult compile_of_control(Invoker& invoker, const Compiler& compiler);
inline constexpr std::string_view control_greeting = "buildprobe control";

} // namespace buildprobe
