#pragma once
// Asks a build folder's checks again, properly, and explains the answers that were wrong.

#include "diagnose/build_dir/build_folder.hpp"
#include "model/probe.hpp"
#include "model/report.hpp"
#include "probe/workbench.hpp"

namespace buildprobe {

struct SecondOpinion {
  Report report; ///< The toolchain and the findings.
  std::size_t checks_asked = 0;
  Words unreconstructed;
};

SecondOpinion examine_build_folder(Workbench& workbench, const Catalog& catalog, const BuildFolder& folder);

} // namespace buildprobe
