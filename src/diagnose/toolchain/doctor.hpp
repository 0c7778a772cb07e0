#pragma once

#include "diagnose/experiment.hpp"
#include "probe/engine.hpp"

namespace buildprobe {

struct Omission {
  std::string subject, reason;
};

/// What a verdict covers.
struct Coverage {
  Words examined;
  std::vector<Omission> omitted;
};

/// All that `doctor` looks for. `baseline` is a name, "native" or empty. Adds to `coverage`.
Findings find_toolchain_faults(const ToolchainUnderTest& tested, const std::string& baseline, Coverage& coverage);

// `check` and `run` use the same passes, so that they cannot disagree with `doctor`. But they must be quick, so a pass
// runs only where an answer, a flag or a variable gives a reason.

/// The engine's findings, and what else its answers show or would mislead a build about.
Findings find_faults_in_answers(const ToolchainUnderTest& tested, Engine& engine);
/// Adds what would trouble the build that follows a `run`, unless a finding blames the same flags already.
void add_faults_for_builds(const ToolchainUnderTest& tested, const std::string& baseline, Findings& findings);

} // namespace buildprobe
