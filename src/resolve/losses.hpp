#pragma once

#include "model/report.hpp"

namespace buildprobe {

/// Each option and backend that is on in `expected` and off or absent in `actual`, as one sentence with the reason.
Words lost_decisions(const Report& expected, const Report& actual);

} // namespace buildprobe
