#pragma once

#include "probe/engine.hpp"

namespace buildprobe {

/// Gives a speed to each of `results` that has `bench` and ran right. Each family's probes that need nothing, such as
/// its scalar kernel, are added as a yardstick. Programs run one at a time, and only on real hardware. Returns notes on
/// what could not be measured, which changes no answer.
Findings measure_speeds(Engine& engine, Executor& executor, const Catalog& catalog, Results& results);

} // namespace buildprobe
