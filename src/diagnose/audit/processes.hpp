#pragma once
// The named files may stand for several processes: one for each program, and for each kind of CPU that gets other
// files.

#include "diagnose/audit/load_set.hpp"
#include "model/finding.hpp"

namespace buildprobe {

/// Each named program with all the libraries and hosts. Nothing may have been loaded yet.
std::vector<LoadSet> split_by_program(const LoadSet& named);

struct CheckedProcess {
  Findings findings;
  Words files;    ///< All that any CPU loads.
  LoadSet oldest; ///< What the oldest CPU of the baseline loads.
};

/// Runs all checks but that of the instructions. `baseline` may be empty.
CheckedProcess check_process(const LoadSet& roots, BinaryTools& tools, SearchOptions options,
                             const std::string& baseline);

} // namespace buildprobe
