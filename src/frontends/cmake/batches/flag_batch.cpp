#include "frontends/cmake/batches/flag_batch.hpp"

#include "base/hash.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
#include <numeric>

namespace buildprobe::cmake {
namespace {

/// GCC complains of -Wformat-security and its kin unless another flag, such as -Wall, enables -Wformat.
bool only_enables_warning(const Words& group) {
  const auto& flag = group.front();
  return group.size() == 1 && flag.size() > 2 && flag.starts_with("-W") &&
         flag.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-", 2) == std::string::npos &&
         !starts_with_any(flag, {"-Wno-", "-Wformat", "-Werror", "-Wfatal"}) &&
         !is_one_of(flag, {"-Wall", "-Wextra", "-Wmost", "-Weverything"}) &&
         !contains_any(flag, {"command-line", "option", "ld-path"});
}

/// The empty program cannot see the macro that names the check's result.
bool names_a_result(const Words& group) {
  const auto name = group.front().substr(std::min<std::size_t>(2, group.front().size()));
  return group.size() == 1 && group.front().starts_with("-D") && is_identifier(name) && name[0] >= 'A' &&
         name[0] <= 'Z';
}

Build common_part(Build build) {
  const auto is_common = [](const Words& group) { return !only_enables_warning(group) && !names_a_result(group); };
  if (build.link)
    build.link->flags = filter_flags(build.link->flags, [&](const Words& group) {
      return is_common(group) || !has_word(build.compile.flags, group.front());
    });
  build.compile.flags = filter_flags(build.compile.flags, is_common);
  return build;
}

} // namespace

std::string flag_batch_key(const Build& build) {
  const auto& flags = build.compile.flags;
  const auto adds_code = [](const std::string& flag) {
    return starts_with_any(flag, {"-include", "--include", "-imacros", "--imacros", "@", "-Wp,"});
  };
  if (!is_one_of(trim(build.compile.code), {"int main(void) { return 0; }", "int main() { return 0; }"}) ||
      build.output_use == OutputUse::always || (build.link && build.link->keeps_output) ||
      std::any_of(flags.begin(), flags.end(), adds_code))
    return "";
  return Hasher().add("flags").add(common_part(build).key()).digest();
}

std::vector<std::optional<Answer>> answer_flags_together(Invoker& invoker, const std::vector<const Build*>& builds) {
  std::vector<std::optional<Answer>> answers(builds.size());
  std::vector<std::size_t> members(builds.size());
  std::iota(members.begin(), members.end(), 0);
  const auto warnings_of = [&](std::size_t index) {
    return filter_flags(builds[index]->compile.flags, only_enables_warning);
  };
  for (int round = 0; round < 3 && members.size() > 1; ++round) {
    auto together = common_part(*builds.front());
    for (const auto index : members)
      append_new(together.compile.flags, warnings_of(index));
    const auto answer = answer_alone(invoker, together);
    const auto messages = answer ? answer->compile_messages + answer->link_messages : "";
    if (answer && answer->builds && messages.empty()) {
      for (const auto index : members)
        answers[index] = Answer{.builds = true, .compiles = true, .source = Answer::Source::batch};
      break;
    }
    const auto is_named = [&](std::size_t index) {
      const auto warnings = warnings_of(index);
      return std::any_of(warnings.begin(), warnings.end(), [&](const std::string& flag) {
        return contains_any(messages, {flag + "'", flag + "]"});
      });
    };
    if (std::erase_if(members, is_named) == 0)
      break;
  }
  return answers;
}

} // namespace buildprobe::cmake
