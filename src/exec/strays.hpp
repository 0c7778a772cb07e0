#pragma once

#include "exec/command.hpp"

namespace buildprobe {

/// Runs a probe's own program as `run_child` does, and on Linux also ends the descendants that left its process group.
/// Tools are spared this, because the servers that they start (Wine's, sccache's, ssh's) serve later commands.
Outcome run_child_without_strays(const fs::path& program, const Command& command);

} // namespace buildprobe
