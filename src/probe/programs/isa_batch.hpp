#pragma once

#include "probe/programs/build.hpp"

namespace buildprobe {

/// Whether the probe can share a translation unit with others of its kind.
bool can_batch_instruction_set(const ProbeContext& context, const Probe& probe);
/// Builds many at once. Those that are missing from the result did not build in company, and are to be built alone.
std::map<std::string, BuiltProbe> build_instruction_sets(const ProbeContext& context,
                                                         const std::vector<const Probe*>& probes);

} // namespace buildprobe
