#pragma once

#include "cli/command.hpp"
#include "invoke/executor.hpp"

namespace buildprobe {

/// Writes the jobs as a bundle, in place of an earlier one, and says what to do with it. `next` is the command that
/// takes in the results. A run.sh that we did not write is a SystemError.
void write_bundle(const Arguments& arguments, const std::string& folder, const std::vector<RunJob>& jobs,
                  const std::string& next);

} // namespace buildprobe
