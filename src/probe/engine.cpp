#include "probe/engine.hpp"

#include "exec/task_graph.hpp"
#include "model/language.hpp"
#include "probe/libraries/library_probe.hpp"
#include "probe/mpi/mpi_probe.hpp"
#include "probe/programs/evaluate.hpp"
#include "probe/programs/isa_batch.hpp"
#include "probe/programs/kernel_batch.hpp"
#include "probe/programs/probe_findings.hpp"
#include "probe/questions/batches.hpp"
#include "probe/sanity.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/isa_flags.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

using ProbeList = std::vector<const Probe*>;

/// Where a question's result is kept: `runs(ID)` shares that of ID.
const std::string& result_key(const Question& question) {
  return question.kind == CheckKind::probe ? question.subject : question.text;
}

// Costs are in hundredths of a second, roughly. They only decide what starts first.
constexpr int small_probe_cost = 10, kernel_link_cost = 15, instruction_set_batch_cost = 50, kernel_cost = 60;
constexpr int plain_kernel_cost = 30, hosted_language_cost = 200;

int cost_of(const Probe& probe) {
  if (!is_standalone(probe.language))
    return hosted_language_cost;
  return probe.sources.empty() ? small_probe_cost : kernel_cost;
}

} // namespace

struct Engine::State {
  ProbeContext context;
  RunStage run_stage;
  Progress* progress;
  bool runs_on_demand;

  mutable std::mutex mutex; ///< Guards all below.
  Results results;
  std::map<std::string, Words> cures;
  std::map<std::string, BuiltProbe> prebuilt;
  std::map<std::string, RunJob> programs;
  std::size_t total = 0;

  /// The work of one call of `answer`.
  struct Plan {
    Questions simple;
    ProbeList probes; ///< Each after its needs.
    std::set<std::string> seen;
    std::vector<Task> tasks;
    std::map<std::string, std::size_t> task_of;
  };

  void collect(const Question& question, Plan& plan) const {
    if (results.contains(result_key(question)) || !plan.seen.insert(result_key(question)).second)
      return;
    if (question.kind != CheckKind::probe)
      return plan.simple.push_back(question);
    const Probe& probe = context.catalog.probes.at(question.subject);
    for (const Question& need : needs_of(probe))
      collect(need, plan);
    plan.probes.push_back(&probe);
  }

  Questions needs_of(const Probe& probe) const {
    Questions needs;
    if (applies_to(probe, context.toolchain.target))
      for (const std::string& need : probe.needs)
        needs.push_back(parse_question(need, context.catalog, probe.needs_where));
    return needs;
  }

  void publish(Results answered) {
    const std::lock_guard lock(mutex);
    const std::string name = answered.begin()->first;
    results.merge(answered);
    if (progress != nullptr)
      progress->show(std::min(results.size(), total), total, name);
  }

  void plan_simple_questions(Plan& plan) {
    for (const QuestionBatch& batch : plan_batches(context, plan.simple)) {
      for (const Question& question : batch.questions)
        plan.task_of[question.text] = plan.tasks.size();
      plan.tasks.push_back({[this, batch] { publish(batch.answer(context, batch.questions)); }, batch.cost});
    }
  }

  std::vector<Result> results_of_needs(const Probe& probe) const {
    const std::lock_guard lock(mutex);
    std::vector<Result> needs;
    for (const Question& need : needs_of(probe))
      needs.push_back(results.at(result_key(need)));
    return needs;
  }

  void evaluate(const Probe& probe) {
    const std::vector<Result> needs = results_of_needs(probe);
    std::optional<BuiltProbe> batched;
    {
      const std::lock_guard lock(mutex);
      if (const auto found = prebuilt.find(probe.id); found != prebuilt.end())
        batched = found->second;
    }
    Evaluation evaluation;
    if (probe.mpi)
      evaluation = evaluate_mpi_probe(context, run_stage, probe, needs);
    else if (!probe.procedure.empty())
      evaluation = evaluate_library_probe(context, run_stage, probe, needs);
    else
      evaluation = evaluate_probe(context, run_stage, probe, needs, batched ? &*batched : nullptr);
    {
      const std::lock_guard lock(mutex);
      cures[probe.id] = evaluation.cure;
      if (evaluation.built.program)
        programs[probe.id] = *evaluation.built.program;
    }
    publish({{probe.id, std::move(evaluation.built.result)}});
  }

  void keep_prebuilt(std::map<std::string, BuiltProbe> built) {
    const std::lock_guard lock(mutex);
    prebuilt.merge(built);
  }

  std::vector<ReadyKernel> ready_kernels(const ProbeList& kernels) const {
    std::vector<ReadyKernel> ready;
    for (const Probe* kernel : kernels)
      if (const std::optional<Result> inherited = inheritance_of(context, *kernel, results_of_needs(*kernel)))
        ready.push_back({kernel, *inherited});
    return ready;
  }

  void wait_for_needs(const Probe& probe, const Plan& plan, Task& task) const {
    for (const Question& need : needs_of(probe))
      if (const auto earlier = plan.task_of.find(result_key(need)); earlier != plan.task_of.end())
        task.after.push_back(earlier->second);
  }

  /// `batch` is the task that builds it, if it shares one.
  void plan_probe(const Probe& probe, Plan& plan, std::optional<std::size_t> batch) {
    Task task{[this, &probe] { evaluate(probe); }, batch ? small_probe_cost : cost_of(probe)};
    wait_for_needs(probe, plan, task);
    if (batch)
      task.after.push_back(*batch);
    plan.task_of[probe.id] = plan.tasks.size();
    plan.tasks.push_back(std::move(task));
  }

  /// Takes the members of the kernels' batch out of `probes`. A kernel that another probe needs stays, since the batch
  /// is planned last.
  ProbeList take_kernels(ProbeList& probes) const {
    // The results of a bundle are those of each kernel's own program.
    if (!context.invoker.settings().batch || !runs_on_demand)
      return {};
    Words needed;
    for (const Probe* probe : probes)
      for (const Question& need : needs_of(*probe))
        needed.push_back(result_key(need));
    ProbeList kernels;
    for (const Probe* probe : probes)
      if (can_batch_kernel(context, *probe) && !has_word(needed, probe->id))
        kernels.push_back(probe);
    if (kernels.size() < 2)
      return {};
    for (const Probe* kernel : kernels)
      std::erase(probes, kernel);
    return kernels;
  }

  void plan_kernels(const ProbeList& kernels, Plan& plan) {
    Task link{[this, kernels] { keep_prebuilt(build_kernels(context, ready_kernels(kernels))); }, kernel_link_cost};
    const auto plan_compile = [&](Task task) {
      link.after.push_back(plan.tasks.size());
      plan.tasks.push_back(std::move(task));
    };
    plan_compile({[this, kernels] { compile_kernel_checks(context, kernels); }, kernel_cost});
    // The plain ones fill the wait for the instruction sets of the others.
    ProbeList others = kernels;
    for (const Probe* kernel : plain_kernels(context, kernels)) {
      Task compile{[this, kernel] { start_on_plain_kernel(context, ready_kernels({kernel})); }, plain_kernel_cost};
      wait_for_needs(*kernel, plan, compile);
      plan_compile(std::move(compile));
      std::erase(others, kernel);
    }
    for (std::size_t place = 0; place < others.size(); ++place) {
      Task compile{[this, others, place] { start_on_kernel(context, ready_kernels(others), place); },
                   kernel_cost + static_cast<int>(others.size() - place)};
      for (const Probe* kernel : others)
        wait_for_needs(*kernel, plan, compile);
      plan_compile(std::move(compile));
    }
    const std::size_t link_task = plan.tasks.size();
    plan.tasks.push_back(std::move(link));
    for (const Probe* kernel : kernels)
      plan_probe(*kernel, plan, link_task);
  }

  /// Whether its needs have all been asked and build, and its compilers are at hand.
  bool is_due(const Probe& cross_check) const {
    const std::lock_guard lock(mutex);
    const auto builds = [&](const std::string& need) {
      return results.contains(need) && results.at(need).builds == Builds::yes;
    };
    const auto has_compiler = [&](const SourceFile& source) {
      return context.toolchain.compilers.contains(source.language);
    };
    return !results.contains(cross_check.id) && applies_to(cross_check, context.toolchain.target) &&
           std::all_of(cross_check.needs.begin(), cross_check.needs.end(), builds) &&
           has_compiler({.language = cross_check.language}) &&
           std::all_of(cross_check.sources.begin(), cross_check.sources.end(), has_compiler);
  }

  Words due_cross_checks() const {
    Words due;
    for (const auto& [id, probe] : context.catalog.probes)
      if (probe.cross_check && is_due(probe))
        due.push_back(id);
    return due;
  }

  /// Those that this plan can make due are tried as soon as it has, while there is other work for the other cores.
  void plan_cross_checks(Plan& plan) {
    const auto is_planned = [&](const std::string& need) { return plan.task_of.contains(need); };
    for (const auto& entry : context.catalog.probes) {
      const Probe& probe = entry.second;
      if (!probe.cross_check || plan.seen.contains(probe.id) ||
          !std::all_of(probe.needs.begin(), probe.needs.end(), is_planned))
        continue;
      Task task{[this, &probe] {
                  if (is_due(probe))
                    evaluate(probe);
                },
                cost_of(probe)};
      wait_for_needs(probe, plan, task);
      plan.tasks.push_back(std::move(task));
    }
  }

  void plan_probes(Plan& plan) {
    const ProbeList kernels = take_kernels(plan.probes);
    ProbeList sets;
    for (const Probe* probe : plan.probes)
      if (context.invoker.settings().batch && can_batch_instruction_set(context, *probe))
        sets.push_back(probe);
    std::optional<std::size_t> sets_task;
    if (sets.size() > 1) {
      sets_task = plan.tasks.size();
      plan.tasks.push_back(
          {[this, sets] { keep_prebuilt(build_instruction_sets(context, sets)); }, instruction_set_batch_cost});
    }
    for (const Probe* probe : plan.probes)
      plan_probe(*probe, plan, can_batch_instruction_set(context, *probe) ? sets_task : std::nullopt);
    if (!kernels.empty())
      plan_kernels(kernels, plan);
  }
};

Engine::Engine(Invoker& invoker, const Toolchain& toolchain, const Catalog& catalog, Executor& executor,
               Progress* progress)
    : state_(new State{{invoker, toolchain, catalog}, RunStage(executor), progress, executor.runs_on_demand()}) {}

Engine::~Engine() = default;

Results Engine::answer(const Words& questions) {
  const ProbeContext& context = state_->context;
  Questions asked;
  for (const std::string& text : questions) {
    const Question question = parse_question(text, context.catalog);
    if (question.kind != CheckKind::glob)
      asked.push_back(question);
    else
      for (const std::string& id : expand_glob(text, context.catalog, context.toolchain.target))
        asked.push_back(parse_question(id, context.catalog));
  }
  State::Plan plan;
  for (const Question& question : asked)
    state_->collect(question, plan);
  state_->total = state_->results.size() + plan.seen.size();
  state_->plan_simple_questions(plan);
  state_->plan_probes(plan);
  state_->plan_cross_checks(plan);
  run_tasks(plan.tasks, context.invoker.settings().jobs);
  if (const Words due = state_->due_cross_checks(); !due.empty())
    answer(due);
  Results answers;
  for (const Question& question : asked)
    answers[question.text] = state_->results.at(result_key(question));
  return answers;
}

const Results& Engine::results() const { return state_->results; }

Findings Engine::findings() const { return findings_from(state_->context, state_->results, state_->cures); }

Words Engine::merged_flags(const Words& questions) {
  const ProbeContext& context = state_->context;
  Words wanted;
  for (const std::string& text : questions)
    if (const auto found = state_->results.find(result_key(parse_question(text, context.catalog)));
        found != state_->results.end())
      append_new_flags(wanted, found->second.flags);
  const Compiler& compiler = context.toolchain.compilers.begin()->second;
  const BaseFlags base = base_flags(Purpose::feature, compiler, context.toolchain);
  const std::vector<Words> spellings = merge_isa_flags(compiler, wanted);
  // A spelling that some probe was built with is known to be good.
  for (const Words& spelling : spellings)
    for (const std::string& text : questions)
      if (state_->results.contains(text) && state_->results.at(text).flags == spelling)
        return spelling;
  for (std::size_t index = 0; index + 1 < spellings.size(); ++index) {
    const ToolResult built = build_control(
        context.invoker, with_base_flags(compiler, {concat(base.compile, spellings[index]), base.link}), true);
    if (built.ok() && new_complaints(context, compiler, base, built.step).empty())
      return spellings[index];
  }
  return spellings.back();
}

std::optional<RunJob> Engine::program_of(const std::string& id) const {
  const auto found = state_->programs.find(id);
  return found == state_->programs.end() ? std::nullopt : std::optional(found->second);
}

} // namespace buildprobe
