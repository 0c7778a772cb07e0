#pragma once

#include "cli/session.hpp"
#include "model/report.hpp"

namespace buildprobe {

/// Calls `examine` on the report; or, with several `-arch` flags, on a copy for each slice, while the session's request
/// is that slice's, and joins the copies. Returns the highest exit status.
int for_each_slice(Session& session, Report& report, const std::function<int(Report&)>& examine);

} // namespace buildprobe
