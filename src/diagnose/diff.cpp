// Each part of a report is flattened into a map from names to one line of text, and two reports differ where those
// lines do. So commands, timings and tools' output, which change from run to run, never show as a difference.
#include "diagnose/diff.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/describe.hpp"
#include "model/names.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// One side of a comparison.
struct Compared {
  std::string text = "absent";
  bool is_available = false; ///< It is on, usable or set. A change in this is a gain or a loss.
  Words because;
};
using ComparedValues = std::map<std::string, Compared>;

std::string with_usage(const std::string& text, Words flags, const Words& link_flags, const Words& libraries) {
  append(flags, link_flags);
  for (const std::string& library : libraries)
    flags.push_back("-l" + library);
  if (flags.empty())
    return text;
  return format_text("{}, with {}", text, quote_command(flags));
}

ComparedValues toolchain_facts(const Report& report) {
  const Toolchain& toolchain = report.toolchain;
  ComparedValues facts;
  const auto add = [&](const std::string& name, const std::string& text) {
    if (!text.empty())
      facts[name].text = text;
  };
  add("target", format_text("{} {} {}", toolchain.target.arch, toolchain.target.os, toolchain.target.libc));
  add("baseline", report.baseline);
  add("profiles", join(report.profiles, ", "));
  add("runner", quote_command(toolchain.request.runner));
  add("build type", toolchain.request.build_type);
  for (const auto& [language, compiler] : toolchain.compilers) {
    add(name_of(language) + " compiler", describe(compiler));
    add("link flags", quote_command(compiler.link_flags));
    add("C++ library", compiler.cxx_library);
    add("linker", compiler.linker);
  }
  return facts;
}

ComparedValues decision_facts(const std::map<std::string, Decision>& decisions) {
  ComparedValues facts;
  for (const auto& [name, decision] : decisions)
    facts[name] = {with_usage(describe(decision), decision.flags, decision.link_flags, decision.libraries),
                   decision.value, decision.because};
  return facts;
}

ComparedValues variable_facts(const Report& report) {
  ComparedValues facts;
  for (const auto& [name, variable] : report.variables)
    facts[name] = {variable.value.value_or("no value"), variable.value.has_value(), variable.because};
  return facts;
}

ComparedValues probe_facts(const Report& report) {
  ComparedValues facts;
  for (const auto& [name, result] : report.probes) {
    Compared& fact = facts[name] = {describe(result), result.usable()};
    if (result.builds == Builds::yes)
      fact.text = with_usage(fact.text, result.flags, result.link_flags, result.libraries);
    if (!result.reason.empty())
      fact.because = {result.reason};
  }
  return facts;
}

ComparedValues finding_facts(const Report& report) {
  ComparedValues facts;
  for (const Finding& finding : report.findings)
    facts.emplace(finding.code, Compared{name_of(finding.severity), false, {finding.message}});
  return facts;
}

void compare_facts(const std::string& section, ComparedValues before, ComparedValues after,
                   std::vector<Difference>& differences) {
  std::set<std::string> names;
  for (const ComparedValues* side : {&before, &after})
    for (const auto& entry : *side)
      names.insert(entry.first);
  for (const std::string& name : names) {
    const Compared& old = before[name];
    const Compared& now = after[name];
    if (old.text == now.text)
      continue;
    Difference difference{.section = section, .name = name, .before = old.text, .after = now.text};
    if (now.is_available && !old.is_available)
      difference.change = Difference::Change::gained;
    else if (old.is_available && !now.is_available)
      difference.change = Difference::Change::lost;
    // The reason for a gain is what was wrong before, and that for a loss what is wrong now. Any other change takes the
    // new reasons, or the old ones if there are none.
    const bool is_lost = difference.change == Difference::Change::lost;
    if (difference.change == Difference::Change::gained || (!is_lost && now.because.empty())) {
      for (const std::string& reason : old.because)
        difference.because.push_back("before: " + reason);
    } else {
      difference.because = now.because;
    }
    differences.push_back(std::move(difference));
  }
}

} // namespace

std::vector<Difference> diff_reports(const Report& before, const Report& after) {
  std::vector<Difference> differences;
  compare_facts("toolchain", toolchain_facts(before), toolchain_facts(after), differences);
  const auto toolchain_count = static_cast<std::ptrdiff_t>(differences.size());
  compare_facts("option", decision_facts(before.options), decision_facts(after.options), differences);
  compare_facts("backend", decision_facts(before.backends), decision_facts(after.backends), differences);
  compare_facts("variable", variable_facts(before), variable_facts(after), differences);
  compare_facts("probe", probe_facts(before), probe_facts(after), differences);
  compare_facts("finding", finding_facts(before), finding_facts(after), differences);
  for (const Report& old : before.slices)
    for (const Report& now : after.slices)
      if (old.slice == now.slice)
        for (Difference difference : diff_reports(old, now))
          if (difference.section != "toolchain") {
            difference.name += format_text(" ({})", now.slice);
            differences.push_back(std::move(difference));
          }
  std::stable_sort(differences.begin() + toolchain_count, differences.end(),
                   [](const Difference& left, const Difference& right) { return left.change < right.change; });
  return differences;
}

} // namespace buildprobe
