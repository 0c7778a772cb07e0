#pragma once
// How `doctor` and `audit` end.

#include "cli/command.hpp"
#include "format/json.hpp"

namespace buildprobe {

/// Prints the report's findings and a line that starts with `work_done`; or, with --json, the report and `details`.
/// Returns the exit status.
int print_verdict(const Arguments& arguments, Report report, const std::string& work_done, const Json::Object& details);

} // namespace buildprobe
