#pragma once

#include "invoke/invoker.hpp"
#include "model/probe.hpp"

#include <set>

namespace buildprobe {

/// A compiler that is needed is absent, or crashes or hangs when it is asked what it is.
class UnusableCompiler : public SystemError {
public:
  UnusableCompiler(Cause why, const std::string& message) : SystemError(message), cause(why) {}
  Cause cause;
};

/// Finds and identifies the compilers for `needed` and `wanted`. Throws UnusableCompiler for a needed one
/// of a standalone language, but for Fortran only if the user named it; other absent ones are left out.
/// Flags that break a compiler are left to the sanity check, whose control it starts on as far as `control_stage`.
Toolchain identify_toolchain(Invoker& invoker, ToolchainRequest request, const Catalog& catalog,
                             const std::set<Language>& needed, const std::set<Language>& wanted = {},
                             Stage control_stage = Stage::link);

/// Has the invoker learn the driver's plan and files, which `identify_toolchain` waits for first. It compiles nothing.
void survey_compiler(Invoker& invoker, ToolchainRequest request, Language language);

/// The languages that answering these questions takes.
std::set<Language> languages_for(const Words& questions, const Catalog& catalog);

} // namespace buildprobe
