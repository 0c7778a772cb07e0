#pragma once

#include "model/finding.hpp"
#include "probe/context.hpp"

namespace buildprobe {

/// What the user should hear about these results, one finding for each root cause. `cures` is keyed like them.
Findings findings_from(const ProbeContext& context, const Results& results, const std::map<std::string, Words>& cures);

} // namespace buildprobe
