// One fault upsets many tests: if no program starts, every probe that runs one fails too. To report causes rather than
// their effects, the passes go in stages, and a stage is left out if an earlier one explains why it would fail: first
// whether anything builds, then whether it starts and has its headers, then everything else.
#include "diagnose/toolchain/doctor.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/project.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void take_findings(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

/// Empty for "native" too.
std::string named_baseline(const std::string& baseline) { return baseline == "native" ? "" : baseline; }

void require_baseline_for_target(const ToolchainUnderTest& tested, const std::string& baseline) {
  baseline_features(tested.catalog, baseline); // Throws if there is no such baseline.
  const std::string& arch = tested.toolchain.target.arch;
  if (arch != "unknown" && !has_word(tested.catalog.baselines.at(baseline).arch, arch))
    throw InputError(format_text("the baseline {} is not for this target, {}", baseline, arch));
}

/// Whether both blame the same flags, or one undone feature is told of twice.
bool has_same_cause(const Finding& earlier, const Finding& finding) {
  if (earlier.culprits.empty() || finding.culprits.empty())
    return false;
  return earlier.culprits == finding.culprits || (finding.code == "cancelled-feature" && earlier.code == finding.code &&
                                                  earlier.culprits.back() == finding.culprits.back());
}

void take_new_causes(Findings& findings, const Findings& more) {
  for (const Finding& finding : more) {
    const auto same_cause = [&](const Finding& earlier) { return has_same_cause(earlier, finding); };
    // One about the baseline always stays, because the user asked for it.
    if (finding.code == "above-baseline" || std::none_of(findings.begin(), findings.end(), same_cause))
      findings.push_back(finding);
  }
}

/// Of the findings that blame the same flags, keeps the most severe.
Findings distinct_causes(Findings findings) {
  sort_findings(findings);
  Findings causes;
  take_new_causes(causes, findings);
  return causes;
}

bool is_omission(const Finding& finding) { return finding.code == not_examined("").code; }

bool has_fault(const Findings& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return finding.severity != Severity::note; });
}

std::string first_reason(std::initializer_list<std::string> reasons) {
  for (const std::string& reason : reasons)
    if (!reason.empty())
      return reason;
  return "";
}

std::string reason_if(bool holds, const std::string& reason) { return holds ? reason : ""; }

struct Pass {
  std::string subject;  ///< What it examines, as an item of a list.
  std::string obstacle; ///< Why it is left out, if it is.
  std::function<Findings()> examine;
};

/// Runs the passes side by side, and notes what each covered.
Findings run_passes(const ToolchainUnderTest& tested, const std::vector<Pass>& passes, Coverage& coverage) {
  std::vector<Findings> results(passes.size());
  parallel_for(passes.size(), tested.invoker.settings().jobs, [&](std::size_t index) {
    if (passes[index].obstacle.empty())
      results[index] = passes[index].examine();
  });
  Findings findings;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    std::string obstacle = passes[index].obstacle;
    for (const Finding& finding : results[index])
      if (!is_omission(finding))
        findings.push_back(finding);
      else if (obstacle.empty())
        obstacle = finding.message;
    if (obstacle.empty())
      coverage.examined.push_back(passes[index].subject);
    else
      coverage.omitted.push_back({passes[index].subject, obstacle});
  }
  return findings;
}

std::string languages_in(const ToolchainUnderTest& tested) {
  Words titles;
  for (const Compiler& compiler : tested.standalone_compilers())
    titles.push_back(info_of(compiler.language).title);
  return listing(titles);
}

/// Follows the subject of a pass that can do a part of its work without running anything.
std::string extent_of_trial(const ToolchainUnderTest& tested) {
  return reason_if(!tested.obstacle_to_running().empty(), " (built, not run)");
}

/// One pass builds all of the project, but the parts that it had are told one by one.
Findings examine_project(const ToolchainUnderTest& tested, const std::string& unbuilt, Coverage& coverage) {
  const std::string no_project = first_reason({unbuilt, obstacle_to_project(tested)});
  const std::string no_cuda = obstacle_to_cuda(tested);
  const Pass project{"a small project" + extent_of_trial(tested), no_project,
                     [&] { return check_project(tested, no_cuda.empty()); }};
  const Findings findings = run_passes(tested, {project}, coverage);
  if (!no_project.empty())
    return findings;
  const std::string stopped = reason_if(!findings.empty(), "the project stops at its first fault");
  const bool has_archiver = !plan_project(tested, {}).ar.empty();
  const bool is_refused = no_cuda.empty() && !check_cuda_host(tested).empty();
  const Omission parts[] = {{"its static library", reason_if(!has_archiver, "there is no ar, and AR is not set")},
                            {"its shared library", obstacle_to_shared_library(tested)},
                            {"its CUDA code", first_reason({no_cuda, reason_if(is_refused, "nvcc refuses its host")})}};
  for (const Omission& part : parts) {
    if (const std::string reason = first_reason({part.reason, stopped}); reason.empty())
      coverage.examined.push_back(part.subject);
    else
      coverage.omitted.push_back({part.subject, reason});
  }
  return findings;
}

/// The last stage. `unbuilt` and `unstarted` say why nothing is to be built or run, if that is so.
std::vector<Pass> later_passes(const ToolchainUnderTest& tested, const std::string& level, bool is_above_baseline,
                               const std::string& unbuilt, const std::string& unstarted) {
  const Toolchain& toolchain = tested.toolchain;
  const std::string unlinked =
      first_reason({unbuilt, reason_if(toolchain.request.compile_only, "--compile-only forbids links")});
  const std::string unrun = first_reason({unlinked, unstarted, tested.obstacle_to_running()});
  const std::string no_shared = first_reason({unbuilt, obstacle_to_shared_library(tested)});
  const bool has_nvcc =
      toolchain.compilers.contains(Language::cuda) && toolchain.compilers.at(Language::cuda).dialect == DialectId::nvcc;
  const auto cxx = toolchain.compilers.find(Language::cxx);
  const bool has_libstdcxx = cxx != toolchain.compilers.end() && cxx->second.cxx_library == "libstdc++" &&
                             !is_one_of(toolchain.target.os, {"macos", "windows"}) && tested.runs_directly();
  const std::string extent = extent_of_trial(tested);

  std::vector<Pass> passes{
      {"libraries in LDFLAGS", unlinked, [&] { return check_library_order(tested); }},
      {"static libraries in the flags", unlinked, [&] { return check_static_libraries(tested); }},
      {"the BLAS", first_reason({unlinked, unstarted}), [&] { return check_linear_algebra(tested); }},
      {"MPI", first_reason({unlinked, unstarted}), [&] { return check_mpi(tested); }},
      {"what a shared library does to its process" + extent, first_reason({no_shared, unstarted}),
       [&] { return check_process_state(tested); }},
      {"OpenMP, atomics and the ABI" + extent,
       first_reason({unlinked, unstarted, reason_if(toolchain.target.os == "none", "the target has no system")}),
       [&] { return check_probe_rules(tested); }},
      {"the C++ runtime's version",
       first_reason({unrun, reason_if(!has_libstdcxx, "only that of libstdc++ on this machine is read")}),
       [&] { return check_cxx_runtime(tested); }},
      {"the assembler", unbuilt, [&] { return check_assembler(tested); }},
      {"flags that cancel features", unbuilt,
       [&] {
         Findings findings = check_cancelled_features(tested, level);
         take_findings(findings, check_overridden_flags(tested, ask_instruction_sets_under_cpu_flags(tested)));
         return findings;
       }},
      {"this CPU", first_reason({unrun, reason_if(is_above_baseline, "the flags are above the baseline")}),
       [&] { return check_cpu(tested, level); }}};
  if (has_nvcc)
    passes.push_back({"nvcc's host compiler", unbuilt, [&] { return check_cuda_host(tested); }});
  if (!level.empty())
    passes.push_back(
        {"flags against the baseline", unbuilt, [&] { return check_contradicted_baseline(tested, level); }});
  return passes;
}

} // namespace

Finding not_examined(std::string reason) {
  return {.code = "not-examined", .severity = Severity::note, .message = std::move(reason)};
}

Findings find_toolchain_faults(const ToolchainUnderTest& tested, const std::string& baseline, Coverage& coverage) {
  const std::string level = named_baseline(baseline);
  if (!level.empty())
    require_baseline_for_target(tested, level);
  const Sanity sanity = diagnose_sanity(tested);
  coverage.examined.push_back("the simplest program in " + languages_in(tested));
  Findings findings = sanity.findings;
  take_findings(findings, check_named_cuda(tested));
  const Findings other_target =
      run_passes(tested, {{"the compilers' targets", "", [&] { return check_same_target(tested); }}}, coverage);
  const Findings above = run_passes(tested,
                                    {{"flags above a baseline", reason_if(level.empty(), "no --baseline names one"),
                                      [&] { return check_baseline(tested, level); }}},
                                    coverage);
  take_findings(findings, other_target);
  take_findings(findings, above);

  std::string unbuilt =
      first_reason({reason_if(sanity.health != Sanity::Health::sound, "the simplest program does not build"),
                    reason_if(!other_target.empty(), "the compilers have different targets")});
  const std::string no_runner = tested.obstacle_to_running();
  if (unbuilt.empty() && !no_runner.empty())
    findings.push_back({.code = "not-run",
                        .severity = Severity::note,
                        .message = "Nothing was run, so the loader and the CPU were not examined: " + no_runner});
  const Findings start = run_passes(
      tested, {{"the loader", first_reason({unbuilt, no_runner}), [&] { return check_start(tested); }}}, coverage);
  const Findings headers =
      run_passes(tested, {{"the standard headers", unbuilt, [&] { return check_headers(tested); }}}, coverage);
  take_findings(findings, start);
  take_findings(findings, headers);

  unbuilt = first_reason({unbuilt, reason_if(has_fault(headers), "the standard headers do not compile")});
  take_findings(findings, examine_project(tested, unbuilt, coverage));
  const bool starts = std::none_of(start.begin(), start.end(),
                                   [](const Finding& finding) { return finding.severity == Severity::error; });
  const std::string unstarted = reason_if(!starts, "the simplest program does not start");
  take_findings(findings,
                run_passes(tested, later_passes(tested, level, !above.empty(), unbuilt, unstarted), coverage));

  return distinct_causes(findings);
}

Findings find_faults_in_answers(const ToolchainUnderTest& tested, Engine& engine) {
  Findings findings = engine.findings();
  add_faults_of_rules(tested, engine, findings);
  const Results& results = engine.results();
  take_new_causes(findings, find_old_assembler(tested, results));
  take_new_causes(findings, check_overridden_flags(tested, results));
  take_findings(findings, check_library_order(tested));
  std::erase_if(findings, is_omission);
  return findings;
}

void add_faults_for_builds(const ToolchainUnderTest& tested, const std::string& baseline, Findings& findings) {
  const std::string level = named_baseline(baseline);
  Findings other_target = check_same_target(tested);
  // It is no error for a project that uses only one of the languages.
  for (Finding& finding : other_target)
    finding.severity = Severity::warning;
  take_findings(findings, other_target);
  if (!level.empty()) {
    take_findings(findings, check_baseline(tested, level));
    take_findings(findings, check_contradicted_baseline(tested, level));
  }
  if (!other_target.empty())
    return;

  const Findings headers = may_hide_standard_headers(tested) ? distinct_causes(check_headers(tested)) : Findings{};
  take_findings(findings, headers);
  if (may_cancel_features(tested))
    take_new_causes(findings, check_cancelled_features(tested, level));
  if (!has_fault(headers) && obstacle_to_project(tested).empty()) {
    if (!tested.toolchain.request.compile_only)
      take_findings(findings, check_static_libraries(tested));
    if (may_break_project(tested))
      take_findings(findings, distinct_causes(check_project(tested, false)));
    if (may_change_process_state(tested) && obstacle_to_shared_library(tested).empty())
      take_findings(findings, check_process_state(tested));
    if (tested.obstacle_to_running().empty() && may_load_other_cxx_runtime(tested))
      take_new_causes(findings, check_cxx_runtime(tested));
  }
  std::erase_if(findings, is_omission);
}

} // namespace buildprobe
