#pragma once

#include "model/finding.hpp"
#include "pipeline/workspace.hpp"

namespace buildprobe {

struct BundleOptions {
  Words profiles; ///< May be empty.
  Words questions;
};

struct BundleJobs {
  std::vector<RunJob> jobs;
  Findings findings;
  bool is_broken = false; ///< The toolchain cannot build, and the findings say why.
};

/// Builds the programs that the profiles and questions would run. A later command must get the same bytes when it
/// builds them again, so the workspace's settings must be reproducible.
BundleJobs build_bundle_jobs(Workspace& workspace, const BundleOptions& options);

/// Writes the jobs as a bundle, in place of an earlier one, and returns the number of its programs. A run.sh that we
/// did not write is a SystemError.
std::size_t write_bundle_folder(const std::string& folder, const std::vector<RunJob>& jobs);

} // namespace buildprobe
