// Taking flags away can break a build in a new way: without its -I a kernel no longer compiles. So the search starts
// with the flags that no program needs, and widens only while the fault stays.
#include "probe/culprits.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

using Groups = std::vector<Words>;

/// How likely a build is to break without a flag.
enum class Need { never, rarely, often, always };

Need need_for(const Words& group) {
  switch (role_of(group)) {
  case FlagRole::enables_warning:
  case FlagRole::hides_warning:
  case FlagRole::makes_errors: return Need::never;
  case FlagRole::selects_toolchain: return Need::always;
  case FlagRole::library: return Need::often;
  default: break;
  }
  const Argument argument = find_option(group[0]).argument;
  const bool supplies_something = argument == Argument::include_folder || argument == Argument::forced_include ||
                                  argument == Argument::definition || argument == Argument::library_folder ||
                                  argument == Argument::response_file || group[0].starts_with("-Wl,-rpath");
  return supplies_something ? Need::often : Need::rarely;
}

bool holds(const Groups& groups, const Words& group) {
  return std::find(groups.begin(), groups.end(), group) != groups.end();
}

Groups joined(Groups first, const Groups& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Compiler keeping(Compiler compiler, const std::function<bool(const Words&)>& keep) {
  for (Words* flags : {&compiler.arguments, &compiler.flags, &compiler.link_flags, &compiler.libs})
    *flags = filter_flags(*flags, keep);
  return compiler;
}

class Search {
public:
  Search(const Compiler& compiler, const FaultTest& shows_fault) : compiler_(compiler), shows_fault_(shows_fault) {}

  bool fails_with(const Groups& kept) const {
    return shows_fault_(keeping(compiler_, [&](const Words& group) { return holds(kept, group); }));
  }

  /// The least of `suspects` that fail on top of `fixed`, given that all of them do and `fixed` alone does not.
  Groups reduce(const Groups& fixed, const Groups& suspects) const {
    if (suspects.size() <= 1)
      return suspects;
    const auto middle = suspects.begin() + static_cast<std::ptrdiff_t>(suspects.size() / 2);
    const Groups front(suspects.begin(), middle);
    const Groups from_back = needed_among(joined(fixed, front), {middle, suspects.end()});
    if (from_back.empty())
      return reduce(fixed, front);
    return joined(needed_among(joined(fixed, from_back), front), from_back);
  }

  Groups needed_among(const Groups& fixed, const Groups& suspects) const {
    return suspects.empty() || fails_with(fixed) ? Groups{} : reduce(fixed, suspects);
  }

private:
  const Compiler& compiler_;
  const FaultTest& shows_fault_;
};

} // namespace

Words find_culprits(const Compiler& compiler, const FaultTest& shows_fault) {
  Groups all;
  for (const Words* flags : {&compiler.arguments, &compiler.flags, &compiler.link_flags})
    for (const Words& group : group_flags(*flags))
      if (!holds(all, group))
        all.push_back(group);
  const Search search(compiler, shows_fault);
  std::size_t tried = 0;
  for (const Need level : {Need::never, Need::rarely, Need::often, Need::always}) {
    Groups suspects;
    Groups others;
    Groups pinned;
    for (const Words& group : all) {
      if (need_for(group) <= level)
        suspects.push_back(group);
      else if (need_for(group) == Need::always)
        pinned.push_back(group);
      else
        others.push_back(group);
    }
    if (suspects.size() == tried)
      continue;
    tried = suspects.size();
    Groups guilty = search.needed_among(joined(pinned, others), suspects);
    if (guilty.empty())
      continue;
    // Accomplices: as -Werror needs a flag that draws a warning.
    guilty = joined(guilty, search.needed_among(joined(pinned, guilty), others));
    Words culprits;
    for (const Words& group : all)
      if (holds(guilty, group))
        append(culprits, group);
    return culprits;
  }
  return {};
}

Compiler without_flags(Compiler compiler, const Words& flags) {
  const Groups unwanted = group_flags(flags);
  return keeping(std::move(compiler), [&](const Words& group) { return !holds(unwanted, group); });
}

Words find_cure(const Compiler& compiler, const Words& culprits, const FaultTest& shows_fault) {
  constexpr int most_rounds = 8; // Each is a whole search, and a longer list of flags is no advice.
  Words removed;
  Words suspects = culprits;
  for (int round = 0; round < most_rounds && !suspects.empty(); ++round) {
    const Words given_up = least_missed(suspects);
    if (given_up.empty())
      break;
    append(removed, given_up);
    const Compiler cured = without_flags(compiler, removed);
    if (!shows_fault(cured))
      return removed;
    suspects = find_culprits(cured, shows_fault);
  }
  return {};
}

Words needed_libraries(const Words& flags) {
  return filter_flags(flags, [](const Words& group) {
    return role_of(group) == FlagRole::library &&
           !is_one_of(join(group, ""), {"-lgomp", "-lomp", "-liomp5", "-lstdc++", "-lc++", "-lgcc", "-lgcc_s"});
  });
}

Words least_missed(const Words& culprits) {
  Words choices = culprits;
  if (!needed_libraries(culprits).empty())
    choices = filter_flags(culprits, [](const Words& group) {
      return role_of(group) != FlagRole::library && find_option(group[0]).tool != Tool::linker;
    });
  if (choices.empty())
    return {};
  const Groups groups = group_flags(without_roles(choices, {FlagRole::makes_errors, FlagRole::optimisation}));
  return groups.empty() ? group_flags(choices).back() : groups.back();
}

std::optional<VariableBlame> find_culprit_variables(const Compiler& compiler, const FaultTest& shows_fault) {
  const Environment& given = compiler.context.environment;
  Compiler variant = compiler;
  const auto cures = [&](const Environment& environment) {
    variant.context.environment = environment;
    return !shows_fault(variant);
  };
  const auto assignment = [&](const std::string& name) { return name + "=" + given.get(name).value_or(""); };
  Words names = tool_variables();
  std::erase_if(names, [&](const std::string& name) { return !given.get(name); });

  // One at a time first, since the compiler itself may not start without another of them.
  const Words settings = tool_variables(VariableUse::setting);
  for (const std::string& name : names) {
    const Words folders = has_word(settings, name) ? Words{} : split_search_path(given.get(name).value_or(""));
    for (const std::string& folder : folders) {
      Words others = folders;
      std::erase(others, folder);
      if (!others.empty() && cures(given.with(name, join(others, host_os() == "windows" ? ";" : ":"))))
        return VariableBlame{{assignment(name)}, format_text("Take {} out of {}", folder, name), variant.context};
    }
    if (cures(given.without(name)))
      return VariableBlame{{assignment(name)}, "Unset " + name, variant.context};
  }

  const auto without_all = [&](const Words& unset) {
    Environment environment = given;
    for (const std::string& name : unset)
      environment = environment.without(name);
    return environment;
  };
  if (names.size() < 2 || !cures(without_all(names)))
    return std::nullopt;
  for (const std::string& name : Words(names)) {
    Words fewer = names;
    std::erase(fewer, name);
    if (cures(without_all(fewer)))
      names = fewer;
  }
  VariableBlame blame{.fix = "Unset " + join(names, " and "), .cured = {compiler.context.folder, without_all(names)}};
  for (const std::string& name : names)
    blame.culprits.push_back(assignment(name));
  return blame;
}

std::string with_variables(const Words& assignments, const std::string& script) {
  return format_text("(export {}; {})", quote_command(assignments), script);
}

} // namespace buildprobe
