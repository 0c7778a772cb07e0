#include "resolve/baseline.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// For results that name no instruction set, yet carry the flag of one, as `flag:-mavx2` does.
Words features_by_flag(const Words& flags, const Catalog& catalog, const Target& target) {
  const auto is_given = [&](const Candidate& candidate) {
    return candidate.flags.size() == 1 && has_word(flags, candidate.flags.front());
  };
  Words features;
  for (const auto& [id, probe] : catalog.probes)
    if (probe.kind == ProbeKind::instruction_set && applies_to(probe, target) && !probe.candidates.empty() &&
        is_given(probe.candidates.front()))
      features.push_back(id);
  return features;
}

} // namespace

Sourced requested_baseline(const Profile& profile, const Policy& policy) {
  return policy.baseline.empty() ? profile.baseline : Sourced{policy.baseline, {}};
}

HeldBaseline hold_baseline(const Sourced& requested, const Catalog& catalog, const Toolchain& toolchain,
                           Findings& findings) {
  HeldBaseline held{requested.text};
  if (held.is_native())
    return held;
  if (!held.name.empty()) {
    Words features = baseline_features(catalog, held.name, requested.where);
    const Words& arch = catalog.baselines.at(held.name).arch;
    if (arch.empty() || has_word(arch, toolchain.target.arch))
      return {held.name, std::move(features)};
    const std::string mismatch =
        "the baseline " + held.name + " is for " + join(arch, " and ") + ", but the target is " + toolchain.target.arch;
    if (requested.where.file.empty())
      throw InputError(mismatch + " (`buildprobe list baselines` shows them all)");
    findings.push_back({.code = "other-baseline",
                        .severity = Severity::note,
                        .message = mismatch + ", so what the compiler targets is the baseline",
                        .fix = "Name a baseline for this target with --baseline"});
    held.name.clear();
  }
  // Whatever either language is compiled for, the whole program needs.
  for (const auto& [language, compiler] : toolchain.compilers)
    if (language != Language::cuda)
      append_new(held.features, targeted_features(catalog, compiler));
  return held;
}

Words features_above(const HeldBaseline& baseline, const Result& result, const Catalog& catalog, const Target& target) {
  Words features =
      result.instruction_sets.empty() ? features_by_flag(result.flags, catalog, target) : result.instruction_sets;
  std::erase_if(features, [&](const std::string& feature) { return has_word(baseline.features, feature); });
  return features;
}

} // namespace buildprobe
