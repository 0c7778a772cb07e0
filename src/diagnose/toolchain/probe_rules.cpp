// Faults that an ordinary probe reveals, such as an OpenMP program that runs wrong.
//
// These need no code of their own. Each rule of data/probe_rules.toml names a probe, the answer that is a fault, and
// the finding to report. All the probes are asked together. Where a rule holds, its probe is asked again under other
// flags, to find those that are to blame and a fix that works.
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "format/diagnosis_data.hpp"
#include "model/language.hpp"
#include "model/names.hpp"
#include "probe/flag_policy.hpp"
#include "probe/identify.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/symptoms.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// What `audit` finds among the runtimes that the probe's program would load.
std::optional<Finding> audit_finding(const ToolchainUnderTest& tested, const Compiler& compiler, const RunJob& job,
                                     const std::string& code) {
  const fs::path program = tested.invoker.make_folder() / "probe";
  write_file(program, *job.program.bytes);
  LoggingRunner runner(tested.invoker);
  BinaryTools tools(runner);
  try {
    LoadSet set{{.binary = tools.read(path_text(program)).front()}};
    load_dependencies(set, tools, {.library_folders = library_folders(compiler)});
    set.front().binary.path = "the program";
    for (const Finding& finding : check_runtimes(set))
      if (finding.code == code)
        return finding;
  } catch (const std::runtime_error&) {
    return std::nullopt; // The binary tools are optional here, and know only some formats.
  }
  return std::nullopt;
}

const Compiler& compiler_for(const ToolchainUnderTest& tested, const ProbeRule& rule) {
  return tested.toolchain.compilers.at(tested.catalog.probes.at(rule.probe).language);
}

/// The same for a program that also has the user's libraries, which the probe's own link may have dropped.
std::optional<Finding> audit_with_libraries(const ToolchainUnderTest& tested, const ProbeRule& rule, Engine& engine) {
  const Compiler& compiler = compiler_for(tested, rule);
  std::optional<RunJob> job = engine.program_of(rule.probe);
  if (job && !own_libraries(compiler.link_flags).empty()) {
    const Toolchain toolchain = tested.with(with_libraries_kept(compiler));
    Engine kept(tested.invoker, toolchain, tested.catalog, tested.executor);
    if (kept.answer({rule.probe}).at(rule.probe).builds == Builds::yes)
      job = kept.program_of(rule.probe);
  }
  if (!job || !job->program.bytes)
    return std::nullopt;
  return audit_finding(tested, compiler, *job, rule.code);
}

/// A command that fails. `check` does so only for a probe that fails or runs wrong.
std::string reproduction_of(const ToolchainUnderTest& tested, const ProbeRule& rule, const Result& result) {
  const Compiler& compiler = compiler_for(tested, rule);
  const Probe& probe = tested.catalog.probes.at(rule.probe);
  if (rule.when == "builds")
    return "! " + check_command(tested, compiler, {rule.probe});
  if (rule.when == "fails" || rule.when == "runs-wrong" || probe.code.empty())
    return check_command(tested, compiler, {rule.probe});
  Compiler built =
      with_libraries_kept(with_base_flags(compiler, base_flags(Purpose::feature, compiler, tested.toolchain)));
  append(built.flags, result.flags);
  if (rule.when == "needs-library")
    return script_for(tested, built, probe.code, false);
  append(built.link_flags, result.link_flags);
  for (const std::string& library : result.libraries)
    built.link_flags.push_back("-l" + library);
  Words audit{"buildprobe", "audit", "probe"};
  for (const std::string& folder : library_folders(compiler))
    append(audit, {"--library-dir", folder});
  return script_for(tested, built, probe.code, false) + " && " + quote_command(audit);
}

/// A probe that lists the symptoms of its own failures knows better than the rule what went wrong.
void prefer_own_symptom(const Probe& probe, const Result& result, Finding& finding) {
  for (const Symptom& symptom : probe.symptoms)
    if (!symptom.message.empty() && evidence_contains(result, symptom.match)) {
      finding.code = symptom.code;
      finding.message = symptom.message;
      finding.fix = symptom.fix;
      return;
    }
}

/// The finding, without culprits, if the probe's answer is the one that the rule looks for.
std::optional<Finding> apply_rule(const ToolchainUnderTest& tested, const ProbeRule& rule, Engine& engine) {
  const Result result = engine.answer({rule.probe}).at(rule.probe);
  const std::string libraries = "-l" + join(result.libraries, " -l");
  Finding finding{.code = rule.code,
                  .severity = from_name<Severity>(rule.severity).value_or(Severity::warning),
                  .message = replace_all(rule.message, "{libraries}", libraries),
                  .fix = replace_all(rule.fix, "{libraries}", libraries),
                  .evidence = result.reason};
  if (!result.evidence.empty())
    finding.evidence = excerpt(result.evidence.back().output, lines_of_first_error);

  bool holds = false;
  if (rule.when == "builds") {
    holds = result.builds == Builds::yes;
  } else if (rule.when == "fails") {
    holds = result.builds == Builds::no && result.cause != Cause::other_architecture;
  } else if (rule.when == "runs-wrong") {
    holds = result.runs == Runs::wrong;
  } else if (rule.when == "needs-library") {
    holds = result.builds == Builds::yes && !result.libraries.empty();
    finding.fix_tested = holds; // The probe has just linked with them.
  } else if (const std::optional<Finding> audited = audit_with_libraries(tested, rule, engine)) {
    holds = true;
    finding.evidence = format_text("{}\n{}", audited->evidence, finding.evidence);
  }
  if (!holds)
    return std::nullopt;

  finding.reproduce = reproduction_of(tested, rule, result);
  if (rule.when == "fails" || rule.when == "runs-wrong")
    prefer_own_symptom(tested.catalog.probes.at(rule.probe), result, finding);
  if (trim(finding.evidence).empty()) {
    finding.evidence = rule.probe + " builds";
    if (!result.libraries.empty())
      finding.evidence += " only with " + libraries;
  }
  return finding;
}

/// Adds the culprits to the finding of a rule, and a tested fix if one is found.
void trace_to_flags(const ToolchainUnderTest& tested, const ProbeRule& rule, const Compiler& compiler,
                    Finding& finding) {
  const FaultTest rule_holds = [&](const Compiler& variant) {
    const Variant changed(tested, variant);
    Engine engine(tested.invoker, changed.tested.toolchain, tested.catalog, changed.tested.executor);
    // Without the folder of a library nothing links, and that is no cure.
    return apply_rule(changed.tested, rule, engine).has_value() || !build_control(tested.invoker, variant, false).ok();
  };
  if (finding.fix_tested) {
    finding.culprits = find_culprits(compiler, rule_holds);
    // A library that the target always needs is worth a note. If a flag brings the need about, it is worth a warning.
    if (!finding.culprits.empty())
      finding.severity = std::min(finding.severity, Severity::warning);
    return;
  }
  if (blame_setting(finding, compiler, rule_holds))
    return;
  std::vector<Words> additions;
  for (const std::string& flags : rule.remedies)
    additions.push_back(split_words(flags));
  // A rule also stops holding under flags that keep the probe from building, and those are no fix.
  try_adding(finding, compiler, additions, [&](const Compiler& variant) {
    const Toolchain toolchain = tested.with(variant);
    Engine engine(tested.invoker, toolchain, tested.catalog, tested.executor);
    return !engine.answer({rule.probe}).at(rule.probe).usable() || apply_rule(tested, rule, engine).has_value();
  });
}

Findings apply_rules(const ToolchainUnderTest& tested, const std::vector<ProbeRule>& rules, Engine& engine) {
  Findings findings;
  Words explained; // A probe gives one finding at most.
  for (const ProbeRule& rule : rules) {
    if (has_word(explained, rule.probe))
      continue;
    std::optional<Finding> finding = apply_rule(tested, rule, engine);
    // A runtime that is missing or doubled spoils the probes of every language.
    const bool is_other_language = !is_c_or_cxx(compiler_for(tested, rule).language);
    const auto same = [&](const Finding& earlier) {
      return earlier.message == finding->message || (is_other_language && earlier.code == finding->code);
    };
    if (!finding || std::any_of(findings.begin(), findings.end(), same))
      continue;
    trace_to_flags(tested, rule, compiler_for(tested, rule), *finding);
    explained.push_back(rule.probe);
    findings.push_back(std::move(*finding));
  }
  return findings;
}

std::vector<ProbeRule> rules_for(const ToolchainUnderTest& tested) {
  if (tested.toolchain.request.compile_only || tested.toolchain.target.os == "none")
    return {};
  std::vector<ProbeRule> rules = builtin_probe_rules();
  std::erase_if(rules, [&](const ProbeRule& rule) {
    const std::set<Language> needed = languages_for({rule.probe}, tested.catalog);
    return std::any_of(needed.begin(), needed.end(),
                       [&](Language language) { return !tested.toolchain.compilers.contains(language); });
  });
  return rules;
}

} // namespace

Findings check_probe_rules(const ToolchainUnderTest& tested, const Words& probes) {
  std::vector<ProbeRule> rules = rules_for(tested);
  std::erase_if(rules, [&](const ProbeRule& rule) { return !probes.empty() && !has_word(probes, rule.probe); });
  Engine engine(tested.invoker, tested.toolchain, tested.catalog, tested.executor);
  Words questions;
  for (const ProbeRule& rule : rules)
    append_new(questions, {rule.probe});
  const Results results = engine.answer(questions);
  Findings findings = apply_rules(tested, rules, engine);
  for (Finding& finding : check_overridden_flags(tested, results))
    findings.push_back(std::move(finding));
  return findings;
}

void add_faults_of_rules(const ToolchainUnderTest& tested, Engine& engine, Findings& findings) {
  const Results& results = engine.results();
  const auto is_probe = [&](const auto& entry) { return tested.catalog.probes.contains(entry.first); };
  if (!tested.executor.runs_on_demand() || std::none_of(results.begin(), results.end(), is_probe))
    return;
  std::vector<ProbeRule> rules = rules_for(tested);
  std::erase_if(rules, [&](const ProbeRule& rule) {
    if (!results.contains(rule.probe))
      return true;
    // The engine has reported a failure that is the user's doing. Any other is an answer that was asked for.
    if (rule.when == "fails")
      return true;
    const Compiler& compiler = compiler_for(tested, rule);
    const bool has_libraries = has_role(concat(compiler.user_flags(), compiler.link_flags), FlagRole::library);
    return rule.when == "audited" && !has_libraries && results.at(rule.probe).runs != Runs::wrong;
  });
  for (Finding& finding : apply_rules(tested, rules, engine)) {
    std::erase_if(findings, [&](const Finding& own) { return own.code == finding.code; });
    findings.push_back(std::move(finding));
  }
}

} // namespace buildprobe
