#pragma once

#include "invoke/invoker.hpp"
#include "model/probe.hpp"

#include <set>

namespace buildprobe {

/// Finds and identifies the compilers for `needed` and `wanted`. A needed C or C++ compiler that is absent is a
/// SystemError that names it; other absent ones are left out. Flags that break a compiler are left to the sanity check.
Toolchain identify_toolchain(Invoker& invoker, const ToolchainRequest& request, const Catalog& catalog,
                             const std::set<Language>& needed, const std::set<Language>& wanted = {});

/// The languages that answering these questions takes.
std::set<Language> languages_for(const Words& questions, const Catalog& catalog);

} // namespace buildprobe
