#include "base/cpu_quota.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::optional<int> quota_of_group(const fs::path& group, bool version_2) {
  const auto content = [&](const char* name) { return std::string(trim(read_file(group / name).value_or(""))); };
  const std::string limit =
      version_2 ? content("cpu.max") : content("cpu.cfs_quota_us") + " " + content("cpu.cfs_period_us");
  const auto fields = split(limit, ' ');
  const long long quota = parse_integer(fields.front()).value_or(0);
  const long long period = parse_integer(fields.back()).value_or(0);
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return static_cast<int>(std::min((quota - 1) / period + 1, 1'000'000LL));
}

} // namespace

std::optional<int> cpu_quota(std::string_view membership, const fs::path& mount) {
  std::optional<int> tightest;
  for (const auto line : split_lines(membership)) {
    const auto fields = split(line, ':');
    if (fields.size() < 3)
      continue;
    const bool version_2 = fields[1].empty();
    if (!version_2 && !contains("," + std::string(fields[1]) + ",", ",cpu,"))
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
