#pragma once

#include "model/toolchain.hpp"

namespace buildprobe {

/// Node.js runs Emscripten's programs as they are, but a WASI module only through a script. This adds the script to a
/// runner that is `node` with nothing but options, and returns any other as it is.
Words with_wasi_launcher(const Words& runner, const Target& target);

} // namespace buildprobe
