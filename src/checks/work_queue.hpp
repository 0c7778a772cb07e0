#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

// The threads behind the prefetcher, and the order in which they take their work.
//
// The configure itself needs a core, and waits for one item at a time. So the task that holds that item always comes
// first, and the first worker is kept in reserve: it leaves its core to the configure while that runs, and does not
// start on guesses that may be wrong, or the next item that is really wanted would find every worker busy.
namespace buildprobe {

/// Its methods are for one thread.
class WorkQueue {
public:
  /// Items are numbers whose meaning is the owner's.
  using Items = std::vector<std::size_t>;
  struct Task {
    Items items;
    bool guessed = false;
  };
  /// Does a task on a worker's thread, and returns those of its items that each need a task of their own. If it throws,
  /// all count as done.
  using Work = std::function<Items(const Items&)>;

  WorkQueue(int workers, Work work);
  /// Waits for the tasks that have started, and drops the rest.
  ~WorkQueue();
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;

  void add(std::list<Task> tasks);
  /// Removes the guessed tasks that have not started, and returns their items.
  Items drop_guesses();
  /// While true, the first worker too takes guessed tasks.
  void trust_guesses(bool trusted) { trusts_guesses_ = trusted; }
  /// Returns once this item, which must have been added and not dropped, is done.
  void wait_for(std::size_t item);

private:
  std::list<Task>::iterator next_task(int worker);
  void run_worker(int worker);

  Work work_;
  std::atomic<bool> trusts_guesses_{false};
  std::mutex mutex_; ///< Guards what follows.
  std::condition_variable queued_, finished_;
  std::list<Task> tasks_;
  std::set<std::size_t> done_;
  std::optional<std::size_t> awaited_;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

} // namespace buildprobe
