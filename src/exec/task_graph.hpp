#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace buildprobe {

struct Task {
  std::function<void()> work;
  int cost = 1;                   ///< A guess, in any unit.
  std::vector<std::size_t> after; ///< Earlier tasks that must end first.
};

/// Runs all tasks so as to keep `jobs` job slots busy, at least one. Of those that are ready, the one at the head of
/// the costliest chain starts first, and its commands get job slots first. After an exception no further task starts,
/// and it is rethrown.
void run_tasks(const std::vector<Task>& tasks, int jobs);

} // namespace buildprobe
