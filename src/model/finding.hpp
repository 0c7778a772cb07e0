#pragma once

#include "base/text.hpp"

namespace buildprobe {

enum class Severity { error, warning, note };

struct Finding {
  std::string code;
  Severity severity = Severity::warning;
  std::string message;
  Words culprits;          ///< The smallest set of the user's own flags, as typed, that causes it.
  std::string fix;         ///< Empty if we know none.
  bool fix_tested = false; ///< We applied the fix and saw it work.
  std::string evidence;    ///< The tool's own words.
  std::string reproduce;   ///< A shell command that shows the fault.
};

using Findings = std::vector<Finding>;

/// Most severe first, and one for each root cause: of those with one code and message, the first is kept.
void sort_findings(Findings& findings);

} // namespace buildprobe
