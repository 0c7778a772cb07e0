#pragma once
// Walks from a decision through its rule and probes to the commands. It only prints what was recorded. Pure.

#include "model/report.hpp"

namespace buildprobe {

struct Explanation {
  struct Line {
    enum class Kind { good, bad, reason, command, output };
    Kind kind = Kind::reason;
    int depth = 0;
    std::string text;
  };
  std::vector<Line> lines;
  Report involved; ///< The decisions and results that were passed on the way.
};

/// `name` is an option, backend, variable or question of the report. Any other is an InputError, with a suggestion.
Explanation explain(const Report& report, const std::string& name);

} // namespace buildprobe
