#pragma once

#include "invoke/invocation.hpp"

namespace buildprobe {

/// A linker script may name other files by relative paths, as in `INCLUDE memory.x`, and the linker looks for those in
/// its working folder first. That cannot be anchored like a flag. So this gives copies, under their relative names, of
/// the files in the context's folder that the scripts among these anchored flags name, directly or through each other.
/// A library in one of the flags' folders may be such a script.
std::vector<Artifact> files_named_by_scripts(const Words& flags, const Words& libraries, const WorkingContext& context);

} // namespace buildprobe
