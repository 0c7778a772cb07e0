#pragma once

#include "model/report.hpp"

namespace buildprobe {

/// The toolchain, each decision with its reason, the findings, and the next command to type.
void print_run_summary(const Report& report, const std::string& folder);

} // namespace buildprobe
