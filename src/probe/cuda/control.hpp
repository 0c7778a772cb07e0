#pragma once

#include "model/probe.hpp"

namespace buildprobe {

/// A probe that launches a kernel which does nothing, and says that it cannot run here if that fails in any way: for
/// want of a GPU, of code for that GPU, or of a driver that compiles PTX.
Probe cuda_control_probe();

} // namespace buildprobe
