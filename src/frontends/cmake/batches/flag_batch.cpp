#include "frontends/cmake/batches/flag_batch.hpp"

#include "base/hash.hpp"
#include "checks/batch.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// The first attempt names the flags that are unknown, and the second those that warn. A third is for good measure.
constexpr BatchLimits flag_limits{.halves = false, .most_attempts = 3};

/// The flags that can add a message and do nothing else. A value is left out, since a later one replaces it.
Words added_warnings(const Check& check) {
  return filter_flags(check.compile.flags, [&](const Words& group) {
    return sharing_of(group, check.compiler, check.compile.flags) == Sharing::warning;
  });
}

/// The empty program cannot see the macro that names the check's result.
bool names_a_result(const Words& group) {
  const std::string name = argument_of(group);
  return group.size() == 1 && group.front().starts_with("-D") && is_identifier(name) && name[0] >= 'A' &&
         name[0] <= 'Z';
}

/// The check without all that sets it apart from the others of its batch.
Check common_part(Check check) {
  const Words warnings = added_warnings(check);
  const auto is_common = [&](const Words& group) {
    return !has_word(warnings, group.front()) && !names_a_result(group);
  };
  check.link.flags = filter_flags(check.link.flags, [&](const Words& group) {
    return is_common(group) || !has_word(check.compile.flags, group.front());
  });
  check.compile.flags = filter_flags(check.compile.flags, is_common);
  return check;
}

class WarningBatch final : public Batch {
public:
  explicit WarningBatch(const std::vector<const Check*>& checks) : answers(checks.size()), checks_(checks) {}

  std::optional<Check> combine(const Members& members) override {
    Check together = common_part(*checks_.front());
    for (const std::size_t member : members)
      append_new(together.compile.flags, added_warnings(*checks_[member]));
    return together;
  }

  bool wants_link(const ToolResult& compiled) override { return compiled.step.output.empty(); }

  Blame judge(const Members& members, const BuildResult& result) override {
    const std::string messages = result.merged().step.output;
    if (result.ok() && messages.empty()) {
      for (const std::size_t member : members)
        answers[member] = passed_in_batch();
      return {.settled = members};
    }
    const auto is_named = [&](const std::string& flag) {
      return quotes_flag(messages, flag) || credits_warning_to(messages, flag);
    };
    Blame blame;
    for (const std::size_t member : members)
      if (const Words warnings = added_warnings(*checks_[member]);
          std::any_of(warnings.begin(), warnings.end(), is_named))
        blame.suspects.push_back(member);
    return blame;
  }

  Answers answers;

private:
  const std::vector<const Check*>& checks_;
};

} // namespace

std::string flag_batch_key(const Check& check) {
  if (!is_one_of(trim(check.compile.code), {"int main(void) { return 0; }", "int main() { return 0; }"}) ||
      check.output_use == OutputUse::always || check.link.keeps_output || has_trait(check.compile.flags, adds_code))
    return "";
  return Hasher().add("flags").add(common_part(check).key()).digest();
}

Answers answer_flags_together(Invoker& invoker, const std::vector<const Check*>& checks) {
  WarningBatch batch(checks);
  settle_together(invoker, batch, all_members(checks.size()), flag_limits);
  return std::move(batch.answers);
}

} // namespace buildprobe::cmake
