#pragma once

#include "model/toolchain.hpp"

namespace buildprobe {

/// The words that go before a program to run it: the user's runner. Node.js runs a WASI module only through a script,
/// which this adds to a runner that is `node` with nothing but options.
Words runner_command(const Toolchain& toolchain);

} // namespace buildprobe
