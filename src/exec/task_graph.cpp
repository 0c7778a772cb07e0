// A run ends when its longest chain of dependent tasks does, so that chain must not start last. A task's priority is
// its own cost plus that of the costliest chain that waits for it. Tasks wait only for earlier ones, so one pass from
// the last to the first finds all priorities.
//
// There is a thread more than there are job slots, so that a slot is refilled at once. It takes no task that is less
// urgent than one that is still to come. Such a task would slip its commands between those of the others, and then be
// gone at the end, when only the last chain is left to keep the cores busy.
#include "exec/task_graph.hpp"

#include "exec/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <utility>

namespace buildprobe {

void run_tasks(const std::vector<Task>& tasks, int jobs) {
  std::vector<std::vector<std::size_t>> followers(tasks.size());
  std::vector<std::size_t> waits_for(tasks.size());
  std::vector<long long> chain_cost(tasks.size());
  std::set<std::pair<long long, std::size_t>> ready; // By negated cost, so that the costliest is first.
  for (std::size_t index = tasks.size(); index-- > 0;) {
    chain_cost[index] += tasks[index].cost;
    waits_for[index] = tasks[index].after.size();
    for (const std::size_t earlier : tasks[index].after) {
      followers[earlier].push_back(index);
      chain_cost[earlier] = std::max(chain_cost[earlier], chain_cost[index]);
    }
    if (waits_for[index] == 0)
      ready.emplace(-chain_cost[index], index);
  }

  std::multiset<long long> unstarted(chain_cost.begin(), chain_cost.end());
  int running = 0;
  const auto can_start = [&] {
    return !ready.empty() && (running < jobs || chain_cost[ready.begin()->second] == *unstarted.rbegin());
  };

  std::mutex mutex;
  std::condition_variable changed;
  bool failed = false;
  // Each call runs exactly one task, so a call that waits always has a running task to wait for.
  parallel_for(tasks.size(), threads_to_fill(jobs), [&](std::size_t) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return failed || can_start(); });
    if (failed)
      return;
    const std::size_t index = ready.extract(ready.begin()).value().second;
    unstarted.erase(unstarted.find(chain_cost[index]));
    ++running;
    changed.notify_all();
    lock.unlock();
    const long long callers_urgency = std::exchange(urgency_of_thread(), chain_cost[index]);
    try {
      tasks[index].work();
      urgency_of_thread() = callers_urgency;
    } catch (...) {
      lock.lock();
      failed = true;
      changed.notify_all();
      throw;
    }
    lock.lock();
    --running;
    for (const std::size_t follower : followers[index])
      if (--waits_for[follower] == 0)
        ready.emplace(-chain_cost[follower], follower);
    changed.notify_all();
  });
}

} // namespace buildprobe
