#include "resolve/baseline.hpp"

#include "base/format.hpp"
#include "model/language.hpp"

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
  if (policy.baseline.empty())
    return profile.baseline;
  return {policy.baseline, {}};
}

ResolvedBaseline resolve_baseline(const Sourced& requested, const Catalog& catalog, const Toolchain& toolchain,
                                  Findings& findings) {
  ResolvedBaseline baseline{requested.text};
  if (baseline.is_native())
    return baseline;
  if (!baseline.name.empty()) {
    Words features = baseline_features(catalog, baseline.name, requested.where);
    const Baseline& named = catalog.baselines.at(baseline.name);
    const Words& arch = named.arch;
    if (arch.empty() || has_word(arch, toolchain.target.arch))
      return {baseline.name, std::move(features), named.flags, named.level_flags};
    const std::string mismatch = format_text("the baseline {} is for {}, but the target is {}", baseline.name,
                                             join(arch, " and "), toolchain.target.arch);
    if (requested.where.file.empty())
      throw InputError(mismatch + " (`buildprobe list baselines` shows them all)");
    findings.push_back({.code = "other-baseline",
                        .severity = Severity::note,
                        .message = mismatch + ", so what the compiler targets is the baseline",
                        .fix = "Name a baseline for this target with --baseline"});
    baseline.name.clear();
  }
  // The program needs every instruction set that the flags of any of its languages enable.
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_standalone(language) && compiler.target.arch == toolchain.target.arch)
      append_new(baseline.features, targeted_features(catalog, compiler));
  return baseline;
}

Words features_above(const ResolvedBaseline& baseline, const Result& result, const Catalog& catalog,
                     const Target& target) {
  Words features = result.instruction_sets;
  if (features.empty())
    features = features_by_flag(result.flags, catalog, target);
  std::erase_if(features, [&](const std::string& feature) { return has_word(baseline.features, feature); });
  return features;
}

} // namespace buildprobe
