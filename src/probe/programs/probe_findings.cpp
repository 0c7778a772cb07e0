#include "probe/programs/probe_findings.hpp"

#include "base/quote.hpp"
#include "probe/programs/evaluate.hpp"
#include "probe/runner_advice.hpp"
#include "toolchain/identity.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The same question to the same toolchain, past the cache.
std::string check_command(const ProbeContext& context, const std::string& question) {
  const ToolchainRequest& request = context.toolchain.request;
  Words words{"buildprobe", "check", "--no-cache"};
  const std::pair<const char*, const Words*> options[] = {
      {"--cc", &request.cc},           {"--cxx", &request.cxx},
      {"--cflags", &request.cflags},   {"--cxxflags", &request.cxxflags},
      {"--ldflags", &request.ldflags}, {"--runner", &request.runner}};
  for (const auto& [name, value] : options)
    if (!value->empty())
      append(words, {name, quote_command(*value)});
  if (const auto probe = context.catalog.probes.find(question);
      probe != context.catalog.probes.end() && !probe->second.builtin)
    append(words, {"--probes", probe->second.where.file});
  return quote_command(concat(words, {question}));
}

std::optional<Finding> contradicted_triple(const Probe& probe, const Result& result, const Target& target) {
  const std::string triple = result.value.value_or("");
  const bool other_libc =
      is_one_of(target.libc, {"glibc", "musl"}) && contains(triple, "musl") != (target.libc == "musl");
  if (!probe.value_is_triple || triple.empty() || (arch_of_triple(triple) == target.arch && !other_libc))
    return std::nullopt;
  return Finding{"multiarch-mismatch",
                 Severity::warning,
                 join(probe.query, " ") + " says " + triple + ", but the compiler builds for " + target.arch +
                     " with " + target.libc + ", so paths made from it lead to another target's libraries",
                 {},
                 "Do not build search paths from " + join(probe.query, " ") + " with this compiler"};
}

std::optional<Finding> finding_about(const ProbeContext& context, const Probe& probe, const Result& result,
                                     const Results& results) {
  const auto is_wrong = [&](const std::string& need) {
    return results.contains(need) && results.at(need).runs == Runs::wrong;
  };
  if (result.runs == Runs::wrong && std::any_of(probe.needs.begin(), probe.needs.end(), is_wrong))
    return std::nullopt;
  if (const Symptom* symptom = symptom_of(probe, result); symptom != nullptr && !symptom->code.empty()) {
    const bool merely_absent =
        result.builds == Builds::no && result.culprits.empty() && result.cause != Cause::ignored_flag;
    return Finding{symptom->code, merely_absent ? Severity::note : Severity::warning, symptom->message, result.culprits,
                   symptom->fix};
  }
  if (result.runs == Runs::wrong)
    return Finding{result.cause == Cause::unstable_result ? "unstable-result" : "wrong-result", Severity::warning,
                   probe.id + " builds, but " + result.reason, result.culprits};
  if (result.cause == Cause::user_flags)
    return Finding{"user-flags", Severity::warning, probe.id + " fails only because of your flags: " + result.reason,
                   result.culprits};
  if (result.cause == Cause::no_runner && context.can_link())
    return Finding{"no-runner",
                   Severity::note,
                   "Programs are not verified: " + result.reason,
                   {},
                   "Pass --runner 'ssh HOST', or carry them to the target with `buildprobe bundle`"};
  if (result.cause == Cause::cannot_execute || result.cause == Cause::loader_fails) {
    const bool has_runner = !context.toolchain.request.runner.empty();
    return Finding{
        "cannot-run",
        result.runs == Runs::error ? Severity::error : Severity::warning,
        "Programs are not verified: " + result.reason,
        {},
        result.cause == Cause::loader_fails
            ? "Tell the loader where the target's libraries are (-L for QEMU, WINEPATH for Wine, else LD_LIBRARY_PATH)"
        : has_runner ? "Install or correct the runner"
                     : "Set TMPDIR to a folder in which programs may run"};
  }
  return contradicted_triple(probe, result, context.toolchain.target);
}

std::string advice_on_error(const Result& result, bool has_own_timeout) {
  if (result.cause != Cause::timeout)
    return "If memory or disk ran short, free some or lower -j; otherwise run the failed command by hand";
  return has_own_timeout && result.runs == Runs::error ? "Allow more time with the probe's `timeout`"
                                                       : "Allow more time with --timeout";
}

} // namespace

Findings findings_from(const ProbeContext& context, const Results& results, const std::map<std::string, Words>& cures) {
  Findings findings;
  for (const auto& [id, result] : results) {
    const auto probe = context.catalog.probes.find(id);
    std::optional<Finding> finding =
        probe == context.catalog.probes.end() ? std::nullopt : finding_about(context, probe->second, result, results);
    if (result.has_error() && !finding && result.cause != Cause::needs_failed)
      finding =
          Finding{"probe-error",
                  Severity::error,
                  id + " has no answer: " + result.reason,
                  {},
                  advice_on_error(result, probe != context.catalog.probes.end() && probe->second.timeout_seconds)};
    if (!finding)
      continue;
    const auto same_cause = [&](const Finding& earlier) {
      return earlier.code == finding->code && !earlier.culprits.empty() && earlier.culprits == finding->culprits;
    };
    if (const auto earlier = std::find_if(findings.begin(), findings.end(), same_cause); earlier != findings.end()) {
      earlier->message += (contains(earlier->message, "; likewise ") ? ", " : "; likewise ") + id;
      continue;
    }
    if (const auto cure = cures.find(id); cure != cures.end() && !cure->second.empty()) {
      finding->fix = "Remove " + join(cure->second, " ") + " from your flags";
      finding->fix_tested = true;
    }
    finding->evidence = result.evidence.empty() ? "" : result.evidence.back().output;
    finding->reproduce = check_command(context, id);
    findings.push_back(*finding);
  }
  sort_findings(findings);
  for (Finding& finding : findings)
    if (is_one_of(finding.code, {"no-runner", "cannot-run"}))
      advise_runner(context, finding);
  return findings;
}

} // namespace buildprobe
