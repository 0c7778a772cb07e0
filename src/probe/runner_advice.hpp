#pragma once

#include "model/finding.hpp"
#include "probe/context.hpp"

namespace buildprobe {

/// Fills in the fix for programs that were built but cannot start here: the `--runner` to type if a suitable emulator
/// is installed, else the emulator to install. Leaves the finding as it is if no emulator would help.
void advise_runner(const ProbeContext& context, Finding& finding);

} // namespace buildprobe
