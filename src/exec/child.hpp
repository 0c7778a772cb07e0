#pragma once

#include "exec/command.hpp"

namespace buildprobe {

/// Starts `program` as `command` describes, and waits until it has ended, has run out of time, or we are told to stop.
Outcome run_child(const fs::path& program, const Command& command);

/// How many children at once the limit on open files allows.
int max_children();

} // namespace buildprobe
