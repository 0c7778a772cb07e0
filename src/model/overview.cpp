#include "model/overview.hpp"

#include "base/format.hpp"
#include "model/standing.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string first_reason(const Words& because) { return because.empty() ? "" : because.front(); }

/// With slices, a reason starts with the slice that it is about.
bool reason_says(const std::string& reason, const std::string& start) {
  return reason.starts_with(start) || (reason.starts_with("for ") && contains(reason, ": " + start));
}

bool is_switched_off(const std::string& name, const Decision& decision) {
  const std::string reason = first_reason(decision.because);
  return reason_says(reason, format_text("--set {}=off", name)) || reason_says(reason, "the profile leaves it off");
}

/// Where the build takes arguments, a private name may decide by the argument that it does not give.
bool is_only_a_helper(const Decision& decision, const Report& report) {
  return decision.delivery.is_private && !report.takes_arguments;
}

bool is_lost_with_another(const Decision& decision, const Report& report) {
  return std::any_of(decision.options.begin(), decision.options.end(), [&](const std::string& name) {
    const auto& decisions = report.backends.contains(name) ? report.backends : report.options;
    const auto need = decisions.find(name);
    return need != decisions.end() && !is_only_a_helper(need->second, report) &&
           !is_for_another_target(need->second, report) &&
           reason_says(first_reason(decision.because), name + " is off");
  });
}

Standing standing_of(const std::string& name, const Decision& decision, const Report& report) {
  if (is_for_another_target(decision, report))
    return Standing::other_target;
  if (is_only_a_helper(decision, report))
    return Standing::is_private;
  if (!decision.value && is_switched_off(name, decision))
    return Standing::switched_off;
  if (!decision.value)
    return is_lost_with_another(decision, report) ? Standing::lost_with_another : Standing::lost;
  if (reason_says(first_reason(decision.because), format_text("--set {}=force", name)))
    return Standing::forced;
  if (report.backends.contains(name) && !decision.verified)
    return Standing::not_verified;
  switch (proof_of(decision)) {
  case Proof::kernel: return Standing::kernel_verified;
  case Proof::instruction: return Standing::instruction_ran;
  case Proof::probe:
  case Proof::none: break;
  }
  return Standing::on;
}

std::string remark_on(const Decision& decision, Standing standing) {
  if (standing == Standing::not_verified) {
    const auto obstacle = std::find_if(decision.because.begin(), decision.because.end(),
                                       [](const std::string& reason) { return reason_says(reason, "not verified"); });
    return obstacle == decision.because.end() ? "not verified" : *obstacle;
  }
  if (const Proof proof = proof_of(decision); proof != Proof::none)
    return format_text("{}: {}", words_for(proof), first_reason(decision.because));
  return first_reason(decision.because);
}

Standing standing_of(const Variable& variable, const Report& report) {
  if (is_for_another_target(variable, report))
    return Standing::other_target;
  if (variable.is_seed)
    return Standing::seed;
  if (variable.delivery.is_private && variable.delivery.arguments.empty())
    return Standing::is_private;
  return variable.value ? Standing::variable : Standing::no_value;
}

} // namespace

std::map<Standing, std::vector<OverviewEntry>> overview_of(const Report& report) {
  std::map<Standing, std::vector<OverviewEntry>> groups;
  for (const auto* decisions : {&report.backends, &report.options})
    for (const auto& [name, decision] : *decisions) {
      const Standing standing = standing_of(name, decision, report);
      groups[standing].push_back({name, decision.value ? "on" : "off", remark_on(decision, standing)});
    }
  for (const auto& [name, variable] : report.variables) {
    OverviewEntry entry{name, "", "no value: " + first_reason(variable.because)};
    if (variable.value)
      entry = {name, "=", variable.value->empty() ? "(empty)" : *variable.value};
    groups[standing_of(variable, report)].push_back(std::move(entry));
  }
  return groups;
}

const char* heading_of(Standing standing) {
  switch (standing) {
  case Standing::lost: return "off";
  case Standing::lost_with_another: return "off, as what they need is off";
  case Standing::forced: return "forced on";
  case Standing::not_verified: return "on, not verified";
  case Standing::variable: return "variables";
  case Standing::kernel_verified: return "on, verified kernel";
  case Standing::instruction_ran: return "on, instruction ran";
  case Standing::on: return "on";
  case Standing::switched_off: return "switched off";
  case Standing::no_value: return "variables without a value";
  case Standing::seed: return "answers to the project's checks";
  case Standing::is_private: return "private";
  case Standing::other_target: break;
  }
  return "off, for other targets";
}

} // namespace buildprobe
