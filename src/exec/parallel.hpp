#pragma once

#include <cstddef>
#include <functional>

namespace buildprobe {

/// Calls `task` for 0 to `count - 1`, started in that order, on up to `threads` threads, the caller's among them. After
/// an exception no further task starts; the first one is rethrown once the running tasks have ended.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task);

} // namespace buildprobe
