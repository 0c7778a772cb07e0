#include "exec/command.hpp"

#include "base/host.hpp"
#include "exec/child.hpp"
#include "exec/jobserver.hpp"
#include "exec/parallel.hpp"
#include "exec/strays.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

namespace buildprobe {
namespace {

/// A counting semaphore that `std::lock_guard` can hold. It lets the most urgent thread in first, and of equals the
/// earliest.
class JobSlots {
public:
  explicit JobSlots(int count) : free_(count) {}
  void lock() {
    std::unique_lock guard(mutex_);
    const auto place = waiting_.insert(urgency_of_thread());
    changed_.wait(guard, [&] { return free_ > 0 && place == waiting_.begin(); });
    waiting_.erase(place);
    if (--free_ > 0)
      changed_.notify_all();
  }
  void unlock() {
    const std::lock_guard guard(mutex_);
    ++free_;
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::multiset<long long, std::greater<>> waiting_; ///< The urgency of each.
  int free_;
};

/// A relative path is tried from the command's working folder first, then from ours.
std::optional<fs::path> locate_program(const Command& command) {
  const fs::path given = to_path(command.words.front());
  if (given.has_parent_path() && given.is_relative())
    if (auto program = find_program(path_text(command.folder / given)))
      return program;
  return find_program(command.words.front(), {.environment = command.inherited});
}

std::string why_not_found(const std::string& name) {
  if (!to_path(name).has_parent_path())
    return name + ": not found on PATH";
  if (file_state(name).kind != FileState::Kind::absent)
    return name + ": not an executable file";
  return name + ": no such file";
}

/// Without waiting for a job slot or a token.
Outcome run_at_once(Command command) {
  for (const auto& [name, value] : command.inherited.changes())
    command.environment.emplace(name, value);
  throw_if_interrupted();
  if (command.words.empty())
    return {.errors = "the command is empty"};
  const auto program = locate_program(command);
  if (!program)
    return {.errors = why_not_found(command.words.front())};
  const bool is_own_program = !command.passes_through && program->parent_path() == command.folder;
  Outcome outcome = is_own_program ? run_child_without_strays(*program, command) : run_child(*program, command);
  throw_if_interrupted();
  return outcome;
}

class ProcessRunner : public CommandRunner {
public:
  explicit ProcessRunner(int jobs) : slots_(std::clamp(jobs, 1, max_children())) {}

  Outcome run(const Command& command) override {
    if (command.passes_through)
      return run_at_once(command);
    const std::lock_guard slot(slots_);
    if (!jobserver_)
      return run_at_once(command);
    Outcome outcome;
    jobserver_->with_token([&] { outcome = run_at_once(command); });
    return outcome;
  }

private:
  JobSlots slots_;
  std::unique_ptr<Jobserver> jobserver_ = join_jobserver();
};

} // namespace

std::unique_ptr<CommandRunner> make_process_runner(int jobs) { return std::make_unique<ProcessRunner>(jobs); }

} // namespace buildprobe
