#include "exec/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace buildprobe {

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next{0};
  std::mutex failure_mutex;
  std::exception_ptr failure;
  const auto work = [&, urgency = urgency_of_thread()] {
    urgency_of_thread() = urgency;
    try {
      for (std::size_t index = next++; index < count; index = next++)
        task(index);
    } catch (...) {
      next = count;
      const std::lock_guard lock(failure_mutex);
      if (!failure)
        failure = std::current_exception();
    }
  };

  const std::size_t wanted = std::min(count, static_cast<std::size_t>(std::max(threads, 1)));
  std::vector<std::thread> others;
  others.reserve(wanted);
  try {
    while (others.size() + 1 < wanted)
      others.emplace_back(work);
  } catch (const std::system_error&) {
    // Where the system refuses more threads, those that we have do all the work.
  }
  work();
  for (auto& thread : others)
    thread.join();
  if (failure)
    std::rethrow_exception(failure);
}

int threads_to_fill(int jobs) { return jobs > 1 ? jobs + 1 : 1; }

long long& urgency_of_thread() {
  thread_local long long urgency = 0;
  return urgency;
}

} // namespace buildprobe
