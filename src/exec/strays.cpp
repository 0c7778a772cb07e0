// A probe's program may start a daemon, which leaves the process group and so survives the signal that ends the rest.
// It cannot be found by its parent either, since orphans are handed to init. But it still has the environment that it
// inherited. So each program gets a variable with a unique value, and /proc is searched for that value afterwards.
#include "exec/strays.hpp"

#include "exec/child.hpp"

#ifdef __linux__
#include "base/hash.hpp"

#include <atomic>
#include <csignal>
#include <unistd.h>

namespace buildprobe {
namespace {

/// Bounds the search where a process forks as fast as it is killed.
constexpr int most_kill_rounds = 10;

/// The last field of /proc/loadavg. Process ids are handed out in order, and wrap around.
long long newest_process_id() {
  const std::string load = read_file("/proc/loadavg").value_or("");
  return parse_integer(trim(split(load, ' ').back())).value_or(0);
}

/// Looks only at processes started after `older`. Returns whether it found any; without /proc it finds none.
bool kill_marked_processes(const std::string& mark, long long older) {
  const long long newest = newest_process_id();
  bool found = false;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const auto id = parse_integer(entry->path().filename().native());
    if (id && (*id > older || newest < older) && contains(read_file(entry->path() / "environ").value_or(""), mark))
      found = ::kill(static_cast<pid_t>(*id), SIGKILL) == 0 || found;
  }
  return found;
}

} // namespace

Outcome run_child_without_strays(const fs::path& program, const Command& command) {
  static std::atomic<unsigned> counter;
  const std::string mark =
      Hasher().add(path_text(program)).add(std::to_string(::getpid())).add(std::to_string(counter++)).digest();
  Command marked = command;
  marked.environment["BUILDPROBE_LINEAGE"] = mark;
  const long long older = newest_process_id();
  Outcome outcome = run_child(program, marked);
  // A process may fork after the search has passed and before it is killed, so search until none is found.
  for (int rounds = 0; rounds < most_kill_rounds && kill_marked_processes(mark, older);)
    ++rounds;
  return outcome;
}

} // namespace buildprobe
#else
namespace buildprobe {

Outcome run_child_without_strays(const fs::path& program, const Command& command) {
  return run_child(program, command);
}

} // namespace buildprobe
#endif
