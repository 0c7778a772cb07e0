#pragma once

#include "model/report.hpp"
#include "pipeline/workspace.hpp"

namespace buildprobe {

/// The toolchain that the options name, and all that `doctor` finds wrong with it. `baseline` is a name, "native" or
/// empty.
Report diagnose_toolchain(Workspace& workspace, const std::string& baseline);

} // namespace buildprobe
