#pragma once

#include "model/report.hpp"
#include "pipeline/workspace.hpp"

#include <functional>

// With several `-arch` flags, Apple's driver builds each file once for each architecture, or slice. A question then has
// no single answer: AVX2 builds for x86_64 and not for arm64. So a command does its work for one slice at a time, as if
// that were the only `-arch`, and the reports are joined into one that holds for all.
namespace buildprobe {

/// Fills in the report for the toolchain that the request describes.
using SliceWork = std::function<void(const ToolchainRequest& request, Report& report)>;

/// Calls `work` on the report itself; or, with several slices, on a copy for each, and joins the copies into it.
void for_each_slice(Workspace& workspace, Report& report, const SliceWork& work);

} // namespace buildprobe
