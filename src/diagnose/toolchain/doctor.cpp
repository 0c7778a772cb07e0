#include "diagnose/toolchain/doctor.hpp"

#include "base/error.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "exec/parallel.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void take_findings(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

bool is_named_baseline(const std::string& baseline) { return !baseline.empty() && baseline != "native"; }

/// Flags that were blamed once are not blamed for each of their other effects. Notes add no weight, and stay.
Findings without_repeated_culprits(Findings findings) {
  sort_findings(findings);
  Findings kept;
  for (const Finding& finding : findings) {
    const auto same_cause = [&](const Finding& earlier) { return earlier.culprits == finding.culprits; };
    if (finding.culprits.empty() || finding.code == "above-baseline" ||
        std::none_of(kept.begin(), kept.end(), same_cause))
      kept.push_back(finding);
  }
  return kept;
}

} // namespace

Findings examine_targets(const ToolchainUnderTest& tested, const std::string& baseline) {
  Findings findings = check_same_target(tested);
  // A project may use only one of the two languages.
  for (Finding& finding : findings)
    finding.severity = Severity::warning;
  if (is_named_baseline(baseline))
    take_findings(findings, check_baseline(tested, baseline));
  return findings;
}

Findings examine_toolchain(const ToolchainUnderTest& tested, const std::string& baseline) {
  if (is_named_baseline(baseline)) {
    baseline_features(tested.catalog, baseline);
    if (!has_word(tested.catalog.baselines.at(baseline).arch, tested.toolchain.target.arch) &&
        tested.toolchain.target.arch != "unknown")
      throw InputError("the baseline " + baseline + " is not for this target, " + tested.toolchain.target.arch);
  }
  const Sanity sanity = diagnose_sanity(tested);
  Findings findings = sanity.findings;
  const Findings other_target = check_same_target(tested);
  const Findings above = is_named_baseline(baseline) ? check_baseline(tested, baseline) : Findings{};
  take_findings(findings, other_target);
  take_findings(findings, above);
  if (sanity.health != Sanity::Health::sound || !other_target.empty())
    return without_repeated_culprits(findings);

  const Findings start = check_start(tested);
  take_findings(findings, start);
  const std::string level = is_named_baseline(baseline) ? baseline : "";
  std::vector<std::function<Findings()>> passes{[&] { return check_assembler(tested); },
                                                [&] { return check_cuda_host(tested); },
                                                [&] { return check_cancelled_features(tested, level); }};
  // Where nothing starts, every probe that runs would only fail for the same reason.
  if (start.empty() || start.front().severity == Severity::note)
    passes.insert(passes.end(), {[&] { return run_checkups(tested); }, [&] { return check_cxx_runtime(tested); },
                                 [&] { return above.empty() ? check_cpu(tested, level) : Findings{}; }});
  std::vector<Findings> results(passes.size());
  parallel_for(passes.size(), tested.invoker.settings().jobs,
               [&](std::size_t index) { results[index] = passes[index](); });
  for (const Findings& more : results)
    take_findings(findings, more);
  return without_repeated_culprits(findings);
}

} // namespace buildprobe
