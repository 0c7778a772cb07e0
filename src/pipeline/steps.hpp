#pragma once

#include "model/report.hpp"
#include "pipeline/workspace.hpp"
#include "probe/engine.hpp"
#include "probe/sanity.hpp"

#include <functional>
#include <set>

// The steps that several commands share. Each takes the report that the command is filling in.
namespace buildprobe {

/// Makes the display for the work on one toolchain, which is destroyed when that work ends.
using ProgressFactory = std::function<std::unique_ptr<Progress>()>;

/// The standalone languages whose compiler the user named.
std::set<Language> named_languages(const ToolchainRequest& request);

/// Sets the report's toolchain; see `identify_toolchain`.
void identify_into(Report& report, Workspace& workspace, const ToolchainRequest& request,
                   const std::set<Language>& needed, const std::set<Language>& wanted = {});
/// Checks the sanity of the report's toolchain, and replaces its findings by those of that check.
Sanity check_sanity_into(Report& report, Workspace& workspace);
/// After a check that failed: gives the report's findings the causes that `doctor` would name.
void explain_sanity_into(Report& report, Workspace& workspace);
void add_findings(Report& report, const Findings& findings);

/// An engine for a toolchain, with the executor that the options ask for. It is ready for `questions`: their probes
/// have what they take from the profile. The arguments must outlive it.
struct Prober {
  Prober(Workspace& workspace, const Toolchain& toolchain, const Words& questions, Progress* progress);

  std::unique_ptr<Executor> executor;
  Engine engine;
};

} // namespace buildprobe
