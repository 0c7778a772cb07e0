#pragma once
// The things that `audit` looks for in one process.

#include "diagnose/audit/load_set.hpp"
#include "model/finding.hpp"
#include "model/probe.hpp"

namespace buildprobe {

/// A loader or libraries that are absent or out of reach, or lack a version that is asked of them.
Findings check_libraries(const LoadSet& set);
/// Plug-ins, and their dependencies, that could be linked to a program but not opened by one.
Findings check_plug_ins(const LoadSet& set);
/// Symbols that nothing provides, or only under another C++ ABI.
Findings check_symbols(const LoadSet& set);
/// Two OpenMP runtimes, two C++ libraries, or both of libstdc++'s string ABIs.
Findings check_runtimes(const LoadSet& set);
/// Files that change the whole process as they are loaded: an executable stack, or flush-to-zero.
Findings check_side_effects(const LoadSet& set, BinaryTools& tools);
/// Functions with instructions that the baseline lacks.
Findings check_instructions(const LoadSet& set, BinaryTools& tools, const std::string& baseline, const Words& features);
/// Files that are marked for a level of CPU that the baseline is below, so that the loader refuses them.
Findings check_needed_levels(const LoadSet& set, const Baseline& baseline, const Catalog& catalog);

/// Those that were not found: either the ones that the target's system is trusted to have, or the others.
Words absent_dependencies(const Loaded& user, bool of_system);
/// The file as messages call it, with the architecture of a slice.
std::string display_name(const Loaded& loaded);

} // namespace buildprobe
