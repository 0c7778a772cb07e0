#pragma once

#include "probe/context.hpp"

// Controls: no answer is taken from a way of asking that has not been seen to tell a real thing from a made-up one.
//
// A linker that was told to let undefined symbols through says yes to every function, and a driver without a syntax
// check says no to every header. There are too many ways to cause that for any list of flags or compilers. So a "yes"
// needs something made up that fails in the same way of asking, and a "no" needs something real that passes. Where the
// questions themselves had both outcomes, they are their own controls and nothing more is built. A control is an
// ordinary check, so it is built once in a run, and cached.
namespace buildprobe {

/// What one way of asking has been seen to do.
struct Outcomes {
  bool passed = false, failed = false;

  void add(const ToolResult& result);
  void add(const Outcomes& more);
};

/// Two checks that differ only in whether the thing that they ask for exists.
struct Control {
  std::string way; ///< As in "the syntax check".
  Check real, made_up;
};

/// Code that does and does not compile, taken as far as `depth`.
Control compile_control(const Compiler& compiler, const Words& flags, Depth depth);
/// A program with and without a call of a made-up function.
Control link_control(const Compiler& compiler, const BaseFlags& flags);
/// A program with and without a made-up library.
Control library_control(const Compiler& compiler, const BaseFlags& flags);
/// A function with and without a made-up instruction.
Control assembler_control(const Compiler& compiler, const Words& flags);

/// Nothing if what was `seen` can be trusted. Otherwise the result that stands in for each such answer: `unknown`, or
/// an error if a tool broke.
std::optional<Result> distrust(const ProbeContext& context, const Control& control, const Outcomes& seen);

/// Flags like these under which a made-up function does not link, and a program without one does. They are found by
/// countermanding the linker's leniency, or else by taking away the flags that cause it. Nothing if neither works.
std::optional<BaseFlags> strict_link_flags(const ProbeContext& context, const Compiler& compiler,
                                           const BaseFlags& flags);

} // namespace buildprobe
