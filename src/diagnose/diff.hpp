#pragma once
// What was gained and lost between two reports, and why. Pure.

#include "model/report.hpp"

namespace buildprobe {

struct Difference {
  enum class Change { lost, gained, changed };
  std::string section; ///< toolchain, option, backend, variable, probe or finding.
  std::string name;
  Change change = Change::changed;
  std::string before, after;
  Words because;
};

/// The toolchain first, then losses, gains and other changes. Commands, messages and speeds are not compared.
std::vector<Difference> diff_reports(const Report& before, const Report& after);

} // namespace buildprobe
