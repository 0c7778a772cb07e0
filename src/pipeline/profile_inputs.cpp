#include "pipeline/profile_inputs.hpp"

#include "format/catalog_files.hpp"
#include "pipeline/learnt_baseline.hpp"
#include "probe/remote/bundle.hpp"
#include "resolve/baseline.hpp"
#include "resolve/profile_reads.hpp"
#include "resolve/resolve.hpp"
#include "toolchain/slices.hpp"

#include <algorithm>

namespace buildprobe {

void load_profiles_of_probes(Workspace& workspace, const Words& questions) {
  Words files;
  for (const std::string& id : profile_readers(workspace.catalog, questions))
    append_new(files, {path_text(fs::absolute(to_path(workspace.catalog.probes.at(id).where.file)))});
  if (files.empty() || !workspace.profile.names.empty())
    return;
  // What a later --probes replaced stays replaced, and only what the files extend is new.
  Catalog extended = workspace.catalog;
  workspace.profile = load_profiles(files, extended);
  workspace.catalog.probes.merge(extended.probes);
  workspace.catalog.baselines.merge(extended.baselines);
  workspace.catalog.templates.merge(extended.templates);
}

Words with_questions_for_inputs(const Workspace& workspace, const Words& questions) {
  Words all = questions;
  for (const ReadRound& round : plan_profile_reads(workspace.profile, workspace.policy, workspace.catalog, questions))
    append_new(all, required_questions(round.profile, round.policy, workspace.catalog));
  return all;
}

void give_profile_inputs(Workspace& workspace, const Toolchain& toolchain, Engine& engine, Executor& executor,
                         const Words& questions) {
  Catalog& catalog = workspace.catalog;
  // They may be those of another slice.
  for (auto& entry : catalog.probes)
    entry.second.profile_inputs.reset();
  const std::vector<ReadRound> rounds = plan_profile_reads(workspace.profile, workspace.policy, catalog, questions);
  if (rounds.empty())
    return;

  const bool is_slice = slice_names(workspace.request()).size() > 1;
  const ToolchainUnderTest tested{workspace.invoker, catalog, toolchain, executor};
  LearntBaseline baseline(catalog, requested_baseline(workspace.profile, workspace.policy));
  baseline.learn(tested, is_slice);
  for (const ReadRound& round : rounds) {
    Report report{.toolchain = toolchain};
    if (is_slice)
      report.slice = slice_names(toolchain.request).front();
    report.probes = engine.answer(required_questions(round.profile, round.policy, catalog));
    report.probes.insert(engine.results().begin(), engine.results().end());
    // An error is no "off", so nothing is built on it.
    const auto has_error = [](const auto& entry) { return entry.second.has_error(); };
    if (std::any_of(report.probes.begin(), report.probes.end(), has_error))
      break;
    const FlagMerger merge = [&](const Words& needs) {
      return merged_flags_with_baseline(engine, tested, report, needs);
    };
    resolve(round.profile, round.policy, catalog, merge, report);
    for (const auto& [id, names] : round.names) {
      Probe& probe = catalog.probes.at(id);
      probe.profile_inputs = profile_inputs_of(probe, names, catalog, workspace.profile, report);
    }
  }
  baseline.forget();
}

std::vector<RunJob> jobs_to_answer(Workspace& workspace, const Toolchain& toolchain, const Words& questions) {
  const auto prepare = [&](Engine& engine, Executor& executor) {
    give_profile_inputs(workspace, toolchain, engine, executor, questions);
  };
  return jobs_to_answer(workspace.invoker, toolchain, workspace.catalog, questions, prepare);
}

} // namespace buildprobe
