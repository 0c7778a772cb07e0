#include "resolve/speed_gate.hpp"

#include "base/format.hpp"
#include "model/ranking.hpp"

namespace buildprobe {

Verdict unless_slower(Verdict verdict, const Results& results) {
  if (verdict.truth != Truth::yes)
    return verdict;
  Words losses;
  for (const std::string& id : verdict.support) {
    const Result& result = results.at(id);
    if (!result.speed)
      continue;
    const std::string rival = faster_with_less(id, results);
    if (rival.empty())
      return verdict;
    losses.push_back(
        format_text("{} reaches {} and {} {}", id, speed_text(result), rival, speed_text(results.at(rival))));
  }
  if (losses.empty())
    return verdict;
  return verdict_of(Truth::no, "it is slower on this machine: " + join(losses, "; "));
}

} // namespace buildprobe
