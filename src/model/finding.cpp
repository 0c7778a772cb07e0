#include "model/finding.hpp"

#include <algorithm>

namespace buildprobe {

void sort_findings(Findings& findings) {
  Findings sorted;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
    for (const Finding& finding : findings) {
      const auto same = [&](const Finding& kept) {
        return kept.code == finding.code && kept.message == finding.message;
      };
      if (finding.severity == severity && std::none_of(sorted.begin(), sorted.end(), same))
        sorted.push_back(finding);
    }
  findings = std::move(sorted);
}

} // namespace buildprobe
