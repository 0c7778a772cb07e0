#pragma once

#include "probe/programs/run_stage.hpp"

namespace buildprobe {

struct Evaluation {
  BuiltProbe built;
  Words cure; ///< The user's flags whose removal was seen to make it work.
};

/// The flags, libraries and instruction sets that the probe's needs bring; nothing if it cannot be built.
std::optional<Result> inheritance_of(const ProbeContext& context, const Probe& probe, const std::vector<Result>& needs);

/// Takes one probe through all its stages, given the results of its needs in order, and finds the user's flags that
/// are to blame if it fails. `prebuilt` comes from a batch.
Evaluation evaluate_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                          const std::vector<Result>& needs, const BuiltProbe* prebuilt);

/// The same where a search has found the probe's libraries. `supplied` stands for one more need, which builds and is
/// not known to be unable to run. Its flags and libraries take the place of the candidates, and of those that the other
/// needs bring.
Evaluation evaluate_with_supplied(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                                  std::vector<Result> needs, const Result& supplied);

/// The first of its symptoms that a failed probe shows, or null.
const Symptom* symptom_of(const Probe& probe, const Result& result);

} // namespace buildprobe
