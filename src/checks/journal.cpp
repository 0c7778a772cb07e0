#include "checks/journal.hpp"

#include <algorithm>

namespace buildprobe {

void Journal::add_unknown(std::string name, std::string obstacle) {
  entries.push_back({.check = {.name = std::move(name)},
                     .answer = {.source = Answer::Source::build_system},
                     .obstacle = std::move(obstacle)});
}

int Journal::count(Answer::Source source) const {
  const auto is_from_there = [&](const JournalEntry& entry) { return entry.answer.source == source; };
  return static_cast<int>(std::count_if(entries.begin(), entries.end(), is_from_there));
}

} // namespace buildprobe
