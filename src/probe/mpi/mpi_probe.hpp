#pragma once

#include "probe/programs/evaluate.hpp"

namespace buildprobe {

/// As `evaluate_probe`, for a probe with `mpi`: it is built with the flags of the wrapper for its language. One without
/// needs also holds the wrappers against each other, and finds the launcher for itself and for all that need it.
Evaluation evaluate_mpi_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                              const std::vector<Result>& needs);

} // namespace buildprobe
