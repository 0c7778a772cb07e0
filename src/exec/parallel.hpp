#pragma once

#include <cstddef>
#include <functional>

namespace buildprobe {

/// Calls `task` for 0 to `count - 1`, started in that order, on up to `threads` threads, the caller's among them. After
/// an exception no further task starts; the first one is rethrown once the running tasks have ended.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task);

/// One thread more than there are job slots, so that a slot is refilled at once.
int threads_to_fill(int jobs);

/// Of the commands that wait for a job slot, that of the most urgent thread starts first. `parallel_for` passes the
/// caller's urgency on to its threads.
long long& urgency_of_thread();

} // namespace buildprobe
