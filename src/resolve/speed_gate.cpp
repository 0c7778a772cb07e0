#include "resolve/speed_gate.hpp"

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
    losses.push_back(join({id, "reaches", speed_text(result), "and", rival, speed_text(results.at(rival))}, " "));
  }
  return losses.empty() ? verdict : verdict_of(Truth::no, "it is slower on this machine: " + join(losses, "; "));
}

} // namespace buildprobe
