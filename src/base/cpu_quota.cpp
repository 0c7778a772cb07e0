#include "base/cpu_quota.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Keeps an absurd quota within an `int`.
constexpr long long most_cpus = 1'000'000;

/// A group may use `quota` microseconds of CPU time in each `period`. With no limit, the quota is "max" or -1.
std::optional<int> quota_of_group(const fs::path& group, bool version_2) {
  const auto content = [&](const char* name) { return std::string(trim(read_file(group / name).value_or(""))); };
  std::string limit;
  if (version_2)
    limit = content("cpu.max");
  else
    limit = format_text("{} {}", content("cpu.cfs_quota_us"), content("cpu.cfs_period_us"));
  const auto fields = split(limit, ' ');
  const long long quota = parse_integer(fields.front()).value_or(0);
  const long long period = parse_integer(fields.back()).value_or(0);
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return static_cast<int>(std::min((quota - 1) / period + 1, most_cpus));
}

} // namespace

std::optional<int> cpu_quota(std::string_view membership, const fs::path& mount) {
  std::optional<int> tightest;
  for (const auto line : split_lines(membership)) {
    // ID:CONTROLLERS:PATH, where version 2 names no controllers.
    const auto fields = split(line, ':');
    if (fields.size() < 3)
      continue;
    const bool version_2 = fields[1].empty();
    if (!version_2 && !contains(format_text(",{},", fields[1]), ",cpu,"))
      continue;
    const fs::path root = version_2 ? mount : mount / "cpu";
    for (fs::path group = to_path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_of_group(root / group, version_2))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty())
        break;
    }
  }
  return tightest;
}

} // namespace buildprobe
