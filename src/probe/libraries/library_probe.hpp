#pragma once

#include "probe/programs/evaluate.hpp"

namespace buildprobe {

/// As `evaluate_probe`, for a probe with a `procedure`: finds the library first, and tells of any that it passes over.
Evaluation evaluate_library_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                                  const std::vector<Result>& needs);

/// Whether a variable names a library for such a probe, or the user's flags link one.
bool is_library_configured(const ProbeContext& context, const Probe& probe);

} // namespace buildprobe
