#include "pipeline/run.hpp"

#include "base/format.hpp"
#include "diagnose/environment.hpp"
#include "diagnose/toolchain/doctor.hpp"
#include "emit/dispatch.hpp"
#include "emit/outputs.hpp"
#include "format/catalog_files.hpp"
#include "format/resolved_profile.hpp"
#include "pipeline/each_slice.hpp"
#include "pipeline/learnt_baseline.hpp"
#include "pipeline/template_outputs.hpp"
#include "probe/identify.hpp"
#include "probe/speed.hpp"
#include "resolve/baseline.hpp"
#include "resolve/dispatch.hpp"
#include "resolve/losses.hpp"
#include "resolve/resolve.hpp"
#include "toolchain/dialect.hpp"
#include "toolchain/identity.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// For a compiler that the user named and no question needs. FC is often set for other projects, so one that does not
/// work is left out with a warning.
void add_spare_fortran(Workspace& workspace, const ToolchainRequest& request, Report& report) {
  Sanity sanity{Sanity::Health::broken};
  try {
    const Toolchain own = identify_toolchain(workspace.invoker, request, workspace.catalog, {Language::fortran});
    Compiler fortran = own.compilers.at(Language::fortran);
    if (are_other_machines(fortran.target, report.toolchain.target))
      sanity.findings = {{"broken-toolchain", Severity::error,
                          format_text("{} builds for {} {}", fortran.program.front(), own.target.arch, own.target.os)}};
    else
      sanity = check_sanity(workspace.invoker, own);
    // The instruction sets of its flags must not raise the baseline of a project that may have no Fortran.
    fortran.macros.clear();
    if (sanity.health == Sanity::Health::sound)
      report.toolchain.compilers[Language::fortran] = fortran;
  } catch (const UnusableCompiler& error) {
    sanity.findings = {{"broken-toolchain", Severity::error, error.what()}};
  }
  for (Finding& finding : sanity.findings)
    if (sanity.health != Sanity::Health::sound) {
      finding.severity = Severity::warning;
      finding.message.insert(0, "The profile needs no Fortran, so its compiler is left out of the build inputs: ");
    }
  add_findings(report, sanity.findings);
}

/// The build is told to use the compilers that we probed, so all are identified. But one that no question needs and
/// nobody named is left out if the toolchain fails with it. Returns whether the toolchain is sound.
bool prepare_toolchain(Workspace& workspace, const ToolchainRequest& request, const Words& questions, Report& report) {
  std::set<Language> needed = languages_for(questions, workspace.catalog);
  const bool has_spare_fortran = !request.fc.empty() && !needed.contains(Language::fortran);
  needed.merge(named_languages(request));
  if (has_spare_fortran)
    needed.erase(Language::fortran);
  identify_into(report, workspace, request, needed, {Language::c, Language::cxx});
  Sanity sanity = check_sanity_into(report, workspace);
  const auto is_spare = [&](const auto& entry) { return !needed.empty() && !needed.contains(entry.first); };
  if (sanity.health != Sanity::Health::sound && std::erase_if(report.toolchain.compilers, is_spare) > 0)
    sanity = check_sanity_into(report, workspace);
  if (has_spare_fortran && sanity.health == Sanity::Health::sound)
    add_spare_fortran(workspace, request, report);
  return sanity.health == Sanity::Health::sound;
}

/// The profiles, with the optional files that they ask for added to `emit`. Where a runner can measure them,
/// config.site also answers the run checks that a cross build would guess.
Profile load_run_profile(Workspace& workspace, const Words& names, Words& emit) {
  Profile profile = load_profiles(names, workspace.catalog);
  for (const Sourced& kind : profile.output.emit) {
    check_emit_kinds({kind.text}, kind.where);
    append_new(emit, {kind.text});
  }
  if (has_word(emit, "autoconf") && !workspace.request().runner.empty())
    for (auto& [name, seed] : load_profiles({"parts/autoconf"}, workspace.catalog).variables)
      if (!profile.options.contains(name) && !profile.backends.contains(name))
        profile.variables.try_emplace(name, std::move(seed));
  return profile;
}

/// Fills in the report for one slice. Returns the demands that are not met, or nothing if the toolchain is broken.
std::optional<Words> probe_and_resolve(Workspace& workspace, const ToolchainRequest& request, const Profile& profile,
                                       const RunOptions& options, const ProgressFactory& make_progress,
                                       LearntBaseline& baseline, Report& report) {
  const Words questions = required_questions(profile, options.policy, workspace.catalog);
  const std::unique_ptr<Progress> progress = make_progress();
  progress->show(0, 0, "checking the toolchain");
  if (!prepare_toolchain(workspace, request, questions, report)) {
    explain_sanity_into(report, workspace);
    return std::nullopt;
  }

  // What the compiler of another slice made of the baseline must not reach the payloads of this one.
  baseline.forget();
  Prober prober(workspace, report.toolchain, questions, progress.get());
  Engine& engine = prober.engine;
  const ToolchainUnderTest tested{workspace.invoker, workspace.catalog, report.toolchain, *prober.executor};
  baseline.learn(tested, !report.slice.empty());
  report.probes = engine.answer(questions);
  report.probes.insert(engine.results().begin(), engine.results().end());
  if (options.bench)
    add_findings(report, measure_speeds(engine, *prober.executor, workspace.catalog, report.probes));
  add_findings(report, find_faults_in_answers(tested, engine));
  const auto has_error = [](const auto& entry) { return entry.second.has_error(); };
  if (std::any_of(report.probes.begin(), report.probes.end(), has_error))
    return std::nullopt;

  const FlagMerger merge_flags = [&](const Words& needs) {
    return merged_flags_with_baseline(engine, tested, report, needs);
  };
  Words unmet = resolve(profile, options.policy, workspace.catalog, merge_flags, report);
  add_faults_for_builds(tested, report.baseline, report.findings);
  return unmet;
}

void add_dispatch_files(const Profile& profile, const Catalog& catalog, RunResult& result) {
  const std::vector<DispatchBackend> backends = dispatch_backends(profile, catalog);
  add_findings(result.report, undetectable_backends(backends, catalog, result.report));
  result.dispatch_files = dispatch_files(backends, catalog, result.report);
}

/// Makes the paths in flags absolute, because the build runs in another folder than ours.
void anchor_flags(Toolchain& toolchain) {
  for (auto& [language, compiler] : toolchain.compilers) {
    const Dialect& dialect = dialect_of(compiler);
    for (Words* flags : {&compiler.arguments, &compiler.flags})
      *flags = dialect.with_anchored_paths(*flags, FlagsFor::compiler, toolchain.folder);
    for (Words* flags : {&compiler.link_flags, &compiler.libs})
      *flags = dialect.with_anchored_paths(*flags, FlagsFor::linker, toolchain.folder);
  }
}

} // namespace

RunResult run_profiles(Workspace& workspace, const RunOptions& options, const ProgressFactory& make_progress) {
  Words emit = options.emit;
  const Profile profile = load_run_profile(workspace, options.profiles, emit);
  LearntBaseline baseline(workspace.catalog, requested_baseline(profile, options.policy));
  Report expected;
  if (options.expected_file)
    expected = read_resolved_profile(to_path(*options.expected_file));

  workspace.profile = profile;
  workspace.policy = options.policy;
  RunResult result;
  result.report.profiles = profile.names;
  result.report.environment = toolchain_environment();
  bool is_broken = false;
  for_each_slice(workspace, result.report, [&](const ToolchainRequest& request, Report& slice) {
    const std::optional<Words> unmet =
        probe_and_resolve(workspace, request, profile, options, make_progress, baseline, slice);
    if (!unmet) {
      is_broken = true;
      return;
    }
    for (const std::string& complaint : *unmet)
      if (slice.slice.empty())
        result.complaints.push_back(complaint);
      else
        result.complaints.push_back(format_text("for {}: {}", slice.slice, complaint));
  });
  baseline.require_known();
  result.report.emit = emit;
  if (!is_broken && has_word(emit, "dispatch"))
    add_dispatch_files(profile, workspace.catalog, result);
  if (!is_broken && result.complaints.empty())
    result.complaints = lost_decisions(expected, result.report);
  if (!is_broken)
    result.templates = fill_templates(workspace.catalog, profile, result.report);
  sort_findings(result.report.findings);

  if (is_broken)
    result.status = RunStatus::broken;
  else if (!result.complaints.empty())
    result.status = RunStatus::demands_unmet;
  else
    anchor_flags(result.report.toolchain);
  return result;
}

} // namespace buildprobe
