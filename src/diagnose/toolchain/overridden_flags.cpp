// Flags of the user's that undo the flag which a probe was built with.
//
// We put a probe's flags last, as CMake does, so the probe builds. Automake and most Makefiles put the user's flags
// last, and there -mno-avx512f wins over the -mavx512f that a check approved. The macros under both orders tell.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/cpu_flags.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "model/macro_tests.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

class FlagOrder {
public:
  FlagOrder(const ToolchainUnderTest& tested, const Probe& probe, const Words& flags)
      : tested_(tested), probe_(probe), flags_(flags) {}

  /// The `macro` test that holds with the probe's flags last and fails with the user's last; else empty.
  std::string lost_macro(const Compiler& compiler) const {
    const Compiler users_last = tested_.identify(with_users_last(compiler));
    if (!probe_.macro.empty() && passes_macro_tests(users_last, probe_.macro))
      return "";
    Compiler ours_last = compiler;
    append(ours_last.flags, flags_);
    ours_last = tested_.identify(ours_last);
    if (!probe_.macro.empty())
      return passes_macro_tests(ours_last, probe_.macro) ? probe_.macro : "";
    for (const auto& [name, value] : ours_last.macros)
      if (!users_last.macros.contains(name))
        return name;
    return "";
  }

  Compiler with_users_last(Compiler compiler) const {
    compiler.flags = concat(flags_, compiler.flags);
    return compiler;
  }

private:
  const ToolchainUnderTest& tested_;
  const Probe& probe_;
  const Words& flags_;
};

bool has_negation_of(const Words& flags, const Words& user_flags) {
  return std::any_of(flags.begin(), flags.end(), [&](const std::string& flag) {
    return flag.starts_with("-f") && has_word(user_flags, "-fno-" + flag.substr(2));
  });
}

/// The probes whose flags may be undone. One look at the macros under the flags of all clears most instruction sets.
Words probes_in_doubt(const ToolchainUnderTest& tested, const Compiler& compiler, const Results& results) {
  Words doubted;
  Words instruction_sets;
  Compiler all = compiler;
  all.flags.clear();
  for (const auto& [id, result] : results) {
    const auto probe = tested.catalog.probes.find(id);
    if (probe == tested.catalog.probes.end() || result.builds != Builds::yes || result.flags.empty())
      continue;
    if (probe->second.kind == ProbeKind::instruction_set) {
      instruction_sets.push_back(id);
      append_new_flags(all.flags, result.flags);
    } else if (probe->second.kind == ProbeKind::feature && has_negation_of(result.flags, compiler.flags)) {
      doubted.push_back(id);
    }
  }
  if (instruction_sets.empty() || filter_flags(compiler.flags, is_cpu_flag).empty())
    return doubted;
  append(all.flags, compiler.flags);
  return concat(doubted, words_except(instruction_sets, features_of(tested, all)));
}

} // namespace

Findings check_overridden_flags(const ToolchainUnderTest& tested, const Results& results) {
  Findings findings;
  for (const Compiler& compiler : tested.compilers()) {
    std::vector<std::pair<Finding, Words>> cancellers; // Each with the probes that it undoes.
    for (const std::string& id : probes_in_doubt(tested, compiler, results)) {
      const FlagOrder order(tested, tested.catalog.probes.at(id), results.at(id).flags);
      const std::string macro = order.lost_macro(compiler);
      if (macro.empty())
        continue;
      const FaultTest is_undone = [&](const Compiler& variant) { return !order.lost_macro(variant).empty(); };
      const auto known = std::find_if(cancellers.begin(), cancellers.end(), [&](const auto& earlier) {
        return !is_undone(without_flags(compiler, earlier.first.culprits));
      });
      if (known != cancellers.end()) {
        known->second.push_back(id);
        continue;
      }
      const Compiler users_last = order.with_users_last(compiler);
      Finding finding{.code = "cancelled-feature",
                      .evidence = format_text("the compiler's macros do not show {} under {}", id,
                                              quote_command(users_last.user_flags())),
                      .reproduce = script_testing_macro(users_last, macro, true, id + " is off")};
      blame_flags(finding, compiler, is_undone);
      if (!finding.culprits.empty())
        cancellers.push_back({finding, {id}});
    }
    for (auto& [finding, ids] : cancellers) {
      // Naming a CPU is no mistake, although on Arm and RISC-V the last -march replaces all earlier ones.
      if (!contains_any(join(finding.culprits, " "), {"no-", "+no", "-only"})) {
        finding.severity = Severity::note;
        finding.fix += ", or see that the project puts its own flags last";
      }
      finding.message = format_text("{} undoes the flags for {} in a build that puts your flags last, as Automake does",
                                    quote_command(finding.culprits), listing(ids, features_in_message));
      findings.push_back(finding);
    }
  }
  return findings;
}

} // namespace buildprobe
