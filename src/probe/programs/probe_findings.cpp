#include "probe/programs/probe_findings.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/programs/broken_payload.hpp"
#include "probe/programs/evaluate.hpp"
#include "probe/runner_advice.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The same question to the same toolchain, past the cache.
std::string command_asking_again(const ProbeContext& context, const std::string& question) {
  const ToolchainRequest& request = context.toolchain.request;
  Words words{"buildprobe", "check", "--no-cache"};
  const auto add = [&](const std::string& option, const Words& value) {
    if (!option.empty() && !value.empty())
      append(words, {option, quote_command(value)});
  };
  for (const LanguageInfo& row : languages())
    add(row.compiler_option, request.*row.command);
  for (const LanguageInfo& row : languages())
    add(row.flags_option, request.*row.flags);
  add("--ldflags", request.ldflags);
  add("--runner", request.runner);
  if (const auto probe = context.catalog.probes.find(question);
      probe != context.catalog.probes.end() && !probe->second.builtin)
    append(words, {"--probes", probe->second.where.file});
  return with_library_variables(request.context.environment, request.libs, quote_command(concat(words, {question})));
}

std::optional<Finding> contradicted_triple(const Probe& probe, const Result& result, const Target& target) {
  const std::string triple = result.value.value_or("");
  const bool other_libc =
      is_one_of(target.libc, {"glibc", "musl"}) && contains(triple, "musl") != (target.libc == "musl");
  if (!probe.value_is_triple || triple.empty() || (arch_of_triple(triple) == target.arch && !other_libc))
    return std::nullopt;
  const std::string query = join(probe.query, " ");
  return Finding{.code = "multiarch-mismatch",
                 .severity = Severity::warning,
                 .message = format_text("{} says {}, but the compiler builds for {} with {}, so paths made from it "
                                        "lead to another target's libraries",
                                        query, triple, target.arch, target.libc),
                 .fix = format_text("Do not build search paths from {} with this compiler", query)};
}

std::string advice_on_starting(Cause cause, const ToolchainRequest& request) {
  if (cause == Cause::loader_fails)
    return "Tell the loader where the target's libraries are (-L for QEMU, WINEPATH for Wine, else LD_LIBRARY_PATH)";
  if (!request.runner.empty())
    return "Install or correct the runner";
  return "Set TMPDIR to a folder in which programs may run";
}

std::optional<Finding> finding_about(const ProbeContext& context, const Probe& probe, const Result& result,
                                     const Results& results) {
  const auto is_wrong = [&](const std::string& need) {
    return results.contains(need) && results.at(need).runs == Runs::wrong;
  };
  // The need that runs wrong has a finding of its own.
  if (result.runs == Runs::wrong && std::any_of(probe.needs.begin(), probe.needs.end(), is_wrong))
    return std::nullopt;
  if (const Symptom* symptom = symptom_of(probe, result); symptom != nullptr && !symptom->code.empty()) {
    const bool merely_absent =
        result.builds == Builds::no && result.culprits.empty() && result.cause != Cause::ignored_flag;
    const Severity severity = merely_absent ? Severity::note : Severity::warning;
    return Finding{symptom->code, severity, symptom->message, result.culprits, symptom->fix};
  }
  if (result.runs == Runs::wrong) {
    const char* code = result.cause == Cause::unstable_result ? "unstable-result" : "wrong-result";
    return Finding{code, Severity::warning, format_text("{} builds, but {}", probe.id, result.reason), result.culprits};
  }
  if (result.builds == Builds::no && result.cause == Cause::compiler_crash)
    return Finding{.code = "compiler-crash",
                   .severity = Severity::warning,
                   .message = format_text("{} is lost, because {}", probe.id, result.reason),
                   .fix = "Try another version of the compiler, or another --build-type"};
  if (result.cause == Cause::user_flags)
    return Finding{"user-flags", Severity::warning,
                   format_text("{} fails only because of your flags: {}", probe.id, result.reason), result.culprits};
  // A failure that has a symptom is one that the probe's author expects.
  if (symptom_of(probe, result) == nullptr)
    if (std::optional<Finding> broken = broken_payload(context, probe, result))
      return broken;
  if (result.cause == Cause::no_runner && context.can_link())
    return Finding{"no-runner",
                   Severity::note,
                   "Programs are not verified: " + result.reason,
                   {},
                   "Pass --runner 'ssh HOST', or carry them to the target with `buildprobe bundle`"};
  if (result.cause == Cause::cannot_execute || result.cause == Cause::loader_fails) {
    const Severity severity = result.runs == Runs::error ? Severity::error : Severity::warning;
    return Finding{.code = "cannot-run",
                   .severity = severity,
                   .message = "Programs are not verified: " + result.reason,
                   .fix = advice_on_starting(result.cause, context.toolchain.request)};
  }
  return contradicted_triple(probe, result, context.toolchain.target);
}

std::string advice_on_error(const Result& result, bool has_own_timeout) {
  if (result.cause != Cause::timeout)
    return "If memory or disk ran short, free some or lower -j; otherwise run the failed command by hand";
  if (has_own_timeout && result.runs == Runs::error)
    return "Allow more time with the probe's `timeout`";
  return "Allow more time with --timeout";
}

} // namespace

Findings findings_from(const ProbeContext& context, const Results& results,
                       const std::map<std::string, Words>& flags_to_remove) {
  Findings findings;
  for (const auto& [id, result] : results) {
    const auto probe = context.catalog.probes.find(id);
    const bool is_probe = probe != context.catalog.probes.end();
    if (const std::optional<Finding> shadowed = is_probe ? shadowed_template(probe->second) : std::nullopt)
      findings.push_back(*shadowed);
    for (Finding own : result.findings) {
      if (own.reproduce.empty())
        own.reproduce = command_asking_again(context, id);
      findings.push_back(own);
    }
    std::optional<Finding> finding;
    if (is_probe && !result.is_explained)
      finding = finding_about(context, probe->second, result, results);
    else if (!result.remarks.empty())
      finding = Finding{.code = "flag-draws-message",
                        .severity = Severity::note,
                        .message = format_text("{} builds, but adds a message: {}", id, result.remarks.front())};
    if (result.has_error() && !finding && result.cause != Cause::needs_failed)
      finding = Finding{.code = "probe-error",
                        .severity = Severity::error,
                        .message = format_text("{} has no answer: {}", id, result.reason),
                        .fix = advice_on_error(result, is_probe && probe->second.timeout_seconds)};
    if (!finding)
      continue;
    const auto same_cause = [&](const Finding& earlier) {
      return earlier.code == finding->code && !earlier.culprits.empty() && earlier.culprits == finding->culprits;
    };
    if (const auto earlier = std::find_if(findings.begin(), findings.end(), same_cause); earlier != findings.end()) {
      const char* separator = contains(earlier->message, "; likewise ") ? ", " : "; likewise ";
      earlier->message += separator + id;
      continue;
    }
    if (const auto fix = flags_to_remove.find(id); fix != flags_to_remove.end() && !fix->second.empty()) {
      finding->fix = format_text("Remove {} from your flags", join(fix->second, " "));
      finding->fix_tested = true;
    }
    if (!result.remarks.empty())
      finding->evidence = join(result.remarks, "\n");
    else if (!result.evidence.empty())
      finding->evidence = result.evidence.back().output;
    finding->reproduce = command_asking_again(context, id);
    findings.push_back(*finding);
  }
  sort_findings(findings);
  for (Finding& finding : findings)
    if (is_one_of(finding.code, {"no-runner", "cannot-run"}))
      advise_runner(context, finding);
  return findings;
}

} // namespace buildprobe
