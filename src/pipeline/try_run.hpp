#pragma once

#include "pipeline/workspace.hpp"

namespace buildprobe {

/// Where the try_run checks come from: a build folder that asks for their answers, or else a configure of our own.
struct TryRunOptions {
  std::optional<std::string> build_folder;
  Words cmake_arguments;
  bool has_runner = false; ///< The workspace's runner takes the place of the toolchain's emulator.
  std::optional<std::string> results_file;
};

/// The programs that the build folder asks about, after our control, for a bundle.
std::vector<RunJob> try_run_programs(Workspace& workspace, const TryRunOptions& options);
/// Writes the answers to `file`, for `cmake -C`. Returns how each check's program ended, by its variable.
std::map<std::string, std::string> answer_try_runs(Workspace& workspace, const TryRunOptions& options,
                                                   const std::string& file);

} // namespace buildprobe
