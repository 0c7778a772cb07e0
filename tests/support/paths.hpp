#pragma once

#include "base/files.hpp"

namespace buildprobe::test {

/// The root of the source tree.
fs::path source_dir();
/// The root of the build tree, which holds the `buildprobe` under test.
fs::path binary_dir();
/// The prefix that holds conda-forge's tools in its bin/: $BUILDPROBE_TOOLS, else .tools/ in the source tree.
fs::path tools_dir();

} // namespace buildprobe::test
