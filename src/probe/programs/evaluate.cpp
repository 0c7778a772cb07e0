// Building and running a probe gives a first verdict, which may be unfair to it: the user's flags can break a sound
// kernel, or allow instructions that this CPU lacks. So a failure is tried again under fewer of those flags, and the
// result names the ones that make the difference.
#include "probe/programs/evaluate.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "probe/cuda/control.hpp"
#include "probe/culprits.hpp"
#include "probe/programs/probe_controls.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Why the probe cannot even be built, if that is known beforehand.
std::optional<Result> obstacle_to(const ProbeContext& context, const Probe& probe, const std::vector<Result>& needs) {
  const Target& target = context.toolchain.target;
  if (!applies_to(probe, target)) {
    const bool arch_fits = has_word(probe.arch, target.arch) || probe.arch.empty();
    const Words& wanted = arch_fits ? probe.os : probe.arch;
    return no_because(Cause::other_architecture, format_text("it is for {}, and the target is {} {}",
                                                             join(wanted, " or "), target.arch, target.os));
  }
  for (const Builds worst : {Builds::no, Builds::error, Builds::unknown})
    for (std::size_t index = 0; index < needs.size(); ++index) {
      const Result& need = needs[index];
      if (need.builds != worst)
        continue;
      Result result = no_because(Cause::needs_failed, format_text("it needs {}: {}", probe.needs[index], need.reason),
                                 need.evidence);
      result.builds = worst;
      return result;
    }
  if (probe.reads_profile() && !probe.profile_inputs)
    return unknown_because("the answers that it takes from the profile are not all known");
  for (const LanguageInfo& row : languages())
    if (uses_language(probe, row.language) && !context.toolchain.compilers.contains(row.language))
      return missing_compiler(context, row.language);
  if (uses_language(probe, Language::fortran))
    if (const Target& own = context.compiler(Language::fortran).target; are_other_machines(own, target))
      return no_because(Cause::other_architecture,
                        format_text("the Fortran compiler builds for {} {}, and the other compilers for {} {}",
                                    own.arch, own.os, target.arch, target.os));
  if (uses_language(probe, Language::cuda) && !context.toolchain.cuda.obstacle.empty())
    return no_because(Cause::missing_tool, context.toolchain.cuda.obstacle);
  return std::nullopt;
}

bool is_cpu_group(const Words& group) { return find_option(group.front()).has(names_cpu); }

bool chooses_library(const Words& group) {
  return role_of(group) == FlagRole::library || find_option(group.front()).argument == Argument::library_folder ||
         contains(join(group, " "), "-rpath");
}

Result inherited_from(const std::vector<Result>& needs) {
  Result inherited;
  for (const Result& need : needs) {
    append_new_flags(inherited.flags, need.flags);
    append_link_line(inherited.link_flags, inherited.libraries, need.link_flags, need.libraries);
    append_new(inherited.instruction_sets, need.instruction_sets);
    if (!need.launcher.command.empty())
      inherited.launcher = need.launcher;
  }
  return inherited;
}

/// Whether the run of a batch's program leaves the answer to the probe's own. Only a program that was built with a
/// feature's own flags may be called wrong, and any failure of a kernel's may be due to its company.
bool must_be_run_alone(const Probe& probe, const Result& result) {
  if (probe.kind == ProbeKind::instruction_set)
    return result.runs == Runs::wrong;
  return result.runs != Runs::yes && !result.evidence.empty() && result.evidence.back().stage == Stage::run;
}

class ProbeRun {
public:
  ProbeRun(const ProbeContext& context, RunStage& run_stage, const Probe& probe, const std::vector<Result>& needs)
      : context_(context), run_stage_(run_stage), probe_(probe), needs_(needs), inherited_(inherited_from(needs)) {
    // A probe may have sources in several languages, so the search is over the flags of all.
    for (const auto& [language, compiler] : context.toolchain.compilers)
      if (uses_language(probe, language)) {
        // A hosted compiler's `arguments` hold our own choice of its host.
        append_new_flags(all_flags_.flags, is_standalone(language) ? compiler.user_flags() : compiler.flags);
        all_flags_.link_flags = compiler.link_flags;
      }
  }

  BuiltProbe build() const { return build_probe(context_, probe_, inherited_); }

  void run(const ProbeContext& context, BuiltProbe& built) const {
    Result& result = built.result;
    result.launcher = inherited_.launcher;
    if (built.program)
      built.program->launcher = inherited_.launcher;
    if (result.builds != Builds::yes || probe_.stage != Stage::run)
      return;
    for (std::size_t index = 0; index < needs_.size(); ++index) {
      const Result& need = needs_[index];
      if (need.runs != Runs::no && need.runs != Runs::unknown && need.runs != Runs::error)
        continue;
      result.runs = need.runs;
      result.cause = need.cause;
      result.reason = need.reason;
      if (need.runs == Runs::no)
        result.reason = format_text("it needs {}: {}", probe_.needs[index], need.reason);
      return;
    }
    if (built.program)
      return run_stage_.run(context, probe_, *built.program, result);
    result.runs = Runs::unknown;
    result.cause = Cause::no_runner;
    result.reason = "--compile-only makes no programs to run";
  }

  /// Under -march=haswell the compiler may use AVX2 anywhere, so an illegal instruction is no verdict on the probe.
  void excuse_illegal_instruction(Result& result) const {
    if (result.evidence.empty() || !hit_illegal_instruction(result.evidence.back(), context_.toolchain.target))
      return;
    const bool is_feature = probe_.kind == ProbeKind::instruction_set;
    const Words cpu_flags = filter_flags(all_flags_.flags, is_cpu_group);
    if (cpu_flags.empty() || (is_feature && !passes_macro_tests(context_.compiler(probe_.language), probe_.macro)))
      return;
    const Result plain = retry(without_flags(all_flags_, cpu_flags), true);
    if (is_feature && plain.runs == Runs::yes) {
      result.runs = Runs::yes;
      result.cause = Cause::none;
      result.reason.clear();
      result.evidence = plain.evidence;
    } else if (!is_feature && (plain.runs == Runs::yes || plain.runs == Runs::no || plain.builds == Builds::no)) {
      result.runs = Runs::no;
      result.cause = Cause::cpu_lacks_feature;
      result.reason = format_text("this CPU lacks an instruction that {} allows", join(cpu_flags, " "));
    }
  }

  /// A CUDA program that fails is no verdict on the probe where no kernel runs that is built with the same flags.
  void excuse_unusable_gpu(Result& result) const {
    if (result.runs != Runs::wrong || !uses_language(probe_, Language::cuda))
      return;
    const Probe control = cuda_control_probe();
    BuiltProbe built = build_probe(context_, control, result);
    if (built.program)
      run_stage_.run(context_, control, *built.program, built.result);
    if (built.result.runs != Runs::no && !built.result.has_error())
      return;
    result.runs = built.result.has_error() ? Runs::error : Runs::no;
    result.cause = built.result.cause;
    result.reason = built.result.reason;
    result.evidence.push_back(built.result.evidence.back());
  }

  void blame_user_flags(Evaluation& evaluation) const {
    Result& result = evaluation.built.result;
    const bool ran = result.runs == Runs::wrong;
    if (!ran &&
        (result.builds != Builds::no || probe_.kind == ProbeKind::driver || result.cause == Cause::compiler_crash))
      return;
    const FaultTest fails = [&](const Compiler& kept) {
      const Result variant = retry(kept, ran);
      return ran ? variant.runs != Runs::yes : variant.builds != Builds::yes;
    };
    result.culprits = find_culprits(all_flags_, fails);
    if (result.culprits.empty())
      return;
    evaluation.cure = find_cure(all_flags_, result.culprits, fails);
    if (!ran) {
      result.cause = Cause::user_flags;
      result.reason.insert(0, "it does not build: ");
    }
    result.reason.insert(0, format_text("with {}, ", join(result.culprits, " ")));
  }

private:
  Result retry(const Compiler& kept, bool with_run) const {
    const std::vector<Words> groups = group_flags(concat(kept.flags, kept.link_flags));
    const Words removed = filter_flags(concat(all_flags_.flags, all_flags_.link_flags), [&](const Words& group) {
      return std::find(groups.begin(), groups.end(), group) == groups.end();
    });
    // A flag that chooses the target or the tools is no mistake: without it we would be asking another toolchain.
    if (has_role(removed, FlagRole::selects_toolchain))
      return {};
    // Nor is one that chooses the library that the probe is about.
    if ((probe_.cross_check || !probe_.procedure.empty()) && !filter_flags(removed, chooses_library).empty())
      return {};
    Toolchain toolchain = context_.toolchain;
    for (auto& entry : toolchain.compilers)
      entry.second = without_flags(entry.second, removed);
    const ProbeContext variant{context_.invoker, toolchain, context_.catalog};
    BuiltProbe built = build_probe(variant, probe_, inherited_);
    if (with_run)
      run(variant, built);
    return built.result;
  }

  const ProbeContext& context_;
  RunStage& run_stage_;
  const Probe& probe_;
  const std::vector<Result>& needs_;
  Result inherited_;
  Compiler all_flags_;
};

} // namespace

const Symptom* symptom_of(const Probe& probe, const Result& result) {
  if ((result.builds != Builds::no && result.runs != Runs::wrong) || result.evidence.empty() ||
      result.cause == Cause::needs_failed)
    return nullptr;
  const auto shown = [&](const Symptom& symptom) { return contains(result.evidence.back().output, symptom.match); };
  const auto found = std::find_if(probe.symptoms.begin(), probe.symptoms.end(), shown);
  return found == probe.symptoms.end() ? nullptr : &*found;
}

std::optional<Result> inheritance_of(const ProbeContext& context, const Probe& probe,
                                     const std::vector<Result>& needs) {
  if (obstacle_to(context, probe, needs))
    return std::nullopt;
  return inherited_from(needs);
}

Evaluation evaluate_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                          const std::vector<Result>& needs, const BuiltProbe* prebuilt) {
  Evaluation evaluation;
  Result& result = evaluation.built.result;
  if (const auto obstacle = obstacle_to(context, probe, needs)) {
    result = *obstacle;
  } else {
    const ProbeRun probe_run(context, run_stage, probe, needs);
    evaluation.built = prebuilt != nullptr ? *prebuilt : probe_run.build();
    if (std::optional<Result> doubt = distrust_build(context, probe, result))
      evaluation.built = {std::move(*doubt)};
    probe_run.run(context, evaluation.built);
    if (prebuilt != nullptr && must_be_run_alone(probe, result))
      return evaluate_probe(context, run_stage, probe, needs, nullptr);
    probe_run.excuse_illegal_instruction(result);
    probe_run.excuse_unusable_gpu(result);
    if (const Symptom* symptom = symptom_of(probe, result); symptom != nullptr && symptom->cause != Cause::none)
      result.cause = symptom->cause;
    probe_run.blame_user_flags(evaluation);
  }
  if (probe.stage == Stage::run && result.runs == Runs::not_applicable)
    result.runs = Runs::unknown;
  if (!needs.empty())
    result.needs = probe.needs;
  for (const Result& need : needs)
    append_new(result.instruction_sets, need.instruction_sets);
  if (probe.kind == ProbeKind::instruction_set)
    append_new(result.instruction_sets, {probe.id});
  return evaluation;
}

Evaluation evaluate_with_supplied(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                                  std::vector<Result> needs, const Result& supplied) {
  for (Result& need : needs) {
    need.flags.clear();
    need.link_flags.clear();
    need.libraries.clear();
  }
  needs.push_back(supplied);
  Probe completed = probe;
  completed.candidates.clear();
  return evaluate_probe(context, run_stage, completed, needs, nullptr);
}

} // namespace buildprobe
