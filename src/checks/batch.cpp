#include "checks/batch.hpp"

#include <algorithm>
#include <numeric>

namespace buildprobe {
namespace {

Members without(Members members, const Members& removed) {
  std::erase_if(members,
                [&](std::size_t member) { return std::find(removed.begin(), removed.end(), member) != removed.end(); });
  return members;
}

} // namespace

Members all_members(std::size_t count) {
  Members members(count);
  std::iota(members.begin(), members.end(), 0);
  return members;
}

Members settle_together(Invoker& invoker, Batch& batch, Members members, const BatchLimits& limits) {
  Members unsettled = members;
  std::vector<Members> waiting{std::move(members)};
  for (std::size_t attempts = 0; !waiting.empty() && attempts < limits.most_attempts;) {
    const Members group = std::move(waiting.back());
    waiting.pop_back();
    if (group.empty() || group.size() < limits.smallest)
      continue;
    const std::optional<Check> check = batch.combine(group);
    if (!check)
      continue;
    ++attempts;
    const BuildResult result =
        build_check(invoker, *check, [&](const ToolResult& compiled) { return batch.wants_link(compiled); });
    // If every part hangs, halving would wait out the deadline twice for each member.
    if (result.last().status == ToolResult::Status::timed_out)
      continue;

    const Blame blame = result.broke() ? Blame{} : batch.judge(group, result);
    unsettled = without(std::move(unsettled), blame.settled);
    Members undecided = without(without(group, blame.settled), blame.suspects);
    if (undecided.size() < group.size()) {
      waiting.push_back(std::move(undecided));
    } else if (limits.halves && group.size() > 1) {
      const auto middle = group.begin() + std::ssize(group) / 2;
      waiting.emplace_back(middle, group.end());
      waiting.emplace_back(group.begin(), middle);
    }
  }
  return unsettled;
}

} // namespace buildprobe
