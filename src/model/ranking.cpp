#include "model/ranking.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {

std::string family_of(const std::string& id) { return id.substr(0, id.rfind('.')); }

std::map<std::string, Words> rank_by_speed(const Results& results) {
  std::map<std::string, Words> rankings;
  for (const auto& [id, result] : results)
    if (result.speed)
      rankings[family_of(id)].push_back(id);
  for (auto& [family, ids] : rankings)
    std::stable_sort(ids.begin(), ids.end(), [&](const std::string& left, const std::string& right) {
      return results.at(left).speed > results.at(right).speed;
    });
  return rankings;
}

std::string faster_with_less(const std::string& id, const Results& results) {
  // Wider than the noise of a busy machine.
  constexpr double margin = 1.25;
  const auto found = results.find(id);
  if (found == results.end() || !found->second.speed)
    return {};
  const Result& own = found->second;
  const auto is_own_set = [&](const std::string& need) { return has_word(own.instruction_sets, need); };
  auto rankings = rank_by_speed(results);
  for (const std::string& other : rankings[family_of(id)]) {
    const Result& rival = results.at(other);
    if (rival.speed_unit == own.speed_unit && rival.speed > margin * own.speed.value_or(0) &&
        rival.instruction_sets.size() < own.instruction_sets.size() &&
        std::all_of(rival.needs.begin(), rival.needs.end(), is_own_set))
      return other;
  }
  return {};
}

std::string speed_text(const Result& result) {
  const double speed = result.speed.value_or(0);
  // Three significant digits, but no exponent for a large speed unless it is absurd.
  constexpr double least_with_three_digits = 100;
  constexpr double least_absurd = 1e15;
  if (speed >= least_with_three_digits && speed < least_absurd)
    return format_text("{:.0f} {}", speed, result.speed_unit);
  return format_text("{:.3g} {}", speed, result.speed_unit);
}

} // namespace buildprobe
