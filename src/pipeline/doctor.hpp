#pragma once

#include "diagnose/build_dir/recheck.hpp"
#include "diagnose/toolchain/doctor.hpp"
#include "model/report.hpp"
#include "pipeline/workspace.hpp"

namespace buildprobe {

struct ToolchainDiagnosis {
  Report report;
  Coverage coverage;
  /// Why a compiler that the user named could not even be identified; empty if all could. It is a finding too.
  std::string unusable_compiler;
};

/// The toolchain that the options name, and all that `doctor` finds wrong with it. `baseline` is a name, "native" or
/// empty.
ToolchainDiagnosis diagnose_toolchain(Workspace& workspace, const std::string& baseline);

struct BuildFolderDiagnosis : Recheck {
  std::string build_system; ///< With its version, as in "CMake 3.25.1".
};

/// Asks the checks of a build folder again. A folder that no known build system configured is an InputError.
BuildFolderDiagnosis diagnose_build_folder(Workspace& workspace, const std::string& path, Progress* progress);

} // namespace buildprobe
