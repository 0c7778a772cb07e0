#pragma once

#include "base/files.hpp"

namespace buildprobe {

/// The tightest CPU quota, rounded up, on the Linux control groups (version 1 or 2) that `membership` lists in the
/// form of /proc/self/cgroup, and on their parents. `mount` is where the groups are mounted.
std::optional<int> cpu_quota(std::string_view membership, const fs::path& mount);

} // namespace buildprobe
