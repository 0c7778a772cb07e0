// The true answer comes from the engine where a check is one of its questions, in batches. Any other check is compiled
// again without the user's flags that have no say in it. Where the two answers differ, the check is replayed as CMake
// ran it, under ever fewer flags, which gives the culprits and tries the fix.
#include "diagnose/build_dir/recheck.hpp"

#include "base/error.hpp"
#include "base/quote.hpp"
#include "diagnose/build_dir/replay.hpp"
#include "diagnose/build_dir/wrong_answer.hpp"
#include "diagnose/experiment.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "frontends/cmake/logs/reconstruct.hpp"
#include "model/question.hpp"
#include "probe/culprits.hpp"
#include "probe/engine.hpp"
#include "probe/identify.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

struct Judgement {
  bool is_known = false;
  std::optional<WrongAnswer> wrong;
};

bool is_askable(const std::string& question, const Catalog& catalog) {
  try {
    return !question.empty() && !parse_question(question, catalog).subject.empty();
  } catch (const InputError&) {
    return false;
  }
}

Words link_only_flags(const LoggedCommands& commands) {
  return concat(flags_except(commands.link_flags, commands.compile_flags), commands.libraries);
}

/// For a check whose flag we do not know: whether it drew a refusal that the setting alone does not draw.
bool has_own_refusal(std::string_view logged, std::string_view of_setting) {
  const auto lines = split_lines(logged);
  return std::any_of(lines.begin(), lines.end(),
                     [&](std::string_view line) { return cmake_sees_refusal(line) && !contains(of_setting, line); });
}

class CheckExaminer {
public:
  CheckExaminer(Invoker& invoker, const Catalog& catalog, const Toolchain& toolchain, Words stray_flags)
      : invoker_(invoker), catalog_(catalog), toolchain_(toolchain), stray_flags_(std::move(stray_flags)),
        executor_(make_local_executor(invoker, toolchain)) {}

  std::vector<Judgement> judge_all(const std::vector<RecordedCheck>& checks) {
    const std::vector<std::optional<Result>> proper = ask_engine(checks);
    std::vector<Judgement> judgements(checks.size());
    parallel_for(checks.size(), invoker_.settings().jobs,
                 [&](std::size_t index) { judgements[index] = judge(checks[index], proper[index]); });
    return judgements;
  }

private:
  /// One engine for each setting of flags.
  std::vector<std::optional<Result>> ask_engine(const std::vector<RecordedCheck>& checks) {
    std::map<std::tuple<Language, Words, Words>, std::vector<std::size_t>> settings;
    for (std::size_t index = 0; index < checks.size(); ++index)
      if (const LoggedCommands& commands = checks[index].commands; is_askable(checks[index].question, catalog_))
        settings[{commands.language, commands.compile_flags, link_only_flags(commands)}].push_back(index);
    std::vector<std::optional<Result>> results(checks.size());
    for (const auto& [setting, indices] : settings) {
      Toolchain toolchain = toolchain_;
      Compiler& compiler = toolchain.compilers.at(std::get<0>(setting));
      compiler.flags = std::get<1>(setting);
      compiler.link_flags = std::get<2>(setting);
      Words questions;
      for (const std::size_t index : indices)
        append_new(questions, {checks[index].question});
      const Results answers = Engine(invoker_, toolchain, catalog_, *executor_).answer(questions);
      for (const std::size_t index : indices)
        if (const Result& result = answers.at(checks[index].question); is_verdict(checks[index], result))
          results[index] = result;
    }
    return results;
  }

  /// A flag such as -nostdinc is sound although ordinary code does not build with it.
  static bool is_verdict(const RecordedCheck& check, const Result& result) {
    if (result.builds == Builds::no && !check.tested_flags.empty() && check.answer)
      return result.cause == Cause::unknown_flag || result.cause == Cause::ignored_flag ||
             result.cause == Cause::assembler_rejects || result.cause == Cause::missing_library;
    return result.builds == Builds::yes || result.builds == Builds::no;
  }

  /// The flags that may have bent the answer. What a project adds for one source check, such as -Werror, is its point.
  Words suspects(const RecordedCheck& check, const Compiler& compiler, bool by_engine) const {
    if (by_engine && !check.tested_flags.empty())
      return without_roles(concat(check.commands.compile_flags, link_only_flags(check.commands)),
                           {FlagRole::selects_toolchain});
    return filter_flags(concat(compiler.flags, compiler.link_flags), [&](const Words& group) {
      const FlagRole role = role_of(group);
      if (check.answer)
        return role == FlagRole::allows_undefined || group[0] == "-w";
      return role == FlagRole::enables_warning || role == FlagRole::makes_errors || has_word(stray_flags_, group[0]);
    });
  }

  Judgement judge(const RecordedCheck& check, const std::optional<Result>& proper) const {
    if (proper && proper->usable() == check.answer)
      return {.is_known = true};
    const Compiler& compiler = toolchain_.compilers.at(check.commands.language);
    const Replay replay(invoker_, *executor_, compiler, check);
    const Words suspect_flags = suspects(check, compiler, proper.has_value());
    const Replayed as_cmake = replay.run();
    const bool repeats = as_cmake.answer == check.answer;
    // A yes that we cannot repeat may rest on a file that the configure has since removed.
    if (!as_cmake.answer || (!repeats && (!check.is_exact || (check.answer && !proper))))
      return {};
    if (repeats && check.kind == CheckKind::compiler_flag && check.tested_flags.empty() &&
        has_own_refusal(check.output, as_cmake.step.output))
      return {.is_known = true};
    const bool engine_decides = proper && (check.answer || !check.tested_flags.empty());
    const Replayed relaxed = replay.run(suspect_flags);
    if (repeats && !engine_decides && relaxed.answer != !check.answer)
      return {.is_known = relaxed.answer.has_value()};

    WrongAnswer wrong{.check = &check, .is_stale = !repeats, .reproduce = replay.shell_script()};
    wrong.reason = proper ? proper->reason : "";
    wrong.evidence = excerpt((check.answer ? relaxed : as_cmake).step.output);
    if (repeats)
      find_blame(replay, compiler, suspect_flags, wrong);
    if (repeats && check.commands.archives && check.answer && wrong.culprits.empty())
      wrong.linking_cures = replay.run({}, true).answer == false;
    return {.is_known = true, .wrong = std::move(wrong)};
  }

  static void find_blame(const Replay& replay, Compiler experiment, const Words& suspect_flags, WrongAnswer& wrong) {
    experiment.arguments.clear();
    experiment.link_flags.clear();
    experiment.flags.clear();
    append_new_flags(experiment.flags, suspect_flags);
    const FaultTest answers_wrongly = [&](const Compiler& variant) {
      return replay.run(flags_except(suspect_flags, variant.flags)).answer == wrong.check->answer;
    };
    wrong.culprits = find_culprits(experiment, answers_wrongly);
    if (!wrong.culprits.empty())
      wrong.cure = find_cure(experiment, wrong.culprits, answers_wrongly);
  }

  Invoker& invoker_;
  const Catalog& catalog_;
  const Toolchain& toolchain_;
  Words stray_flags_;
  std::unique_ptr<Executor> executor_;
};

Toolchain toolchain_of(Invoker& invoker, const Catalog& catalog, const BuildFolder& folder) {
  std::set<Language> languages;
  if (!folder.request.cc.empty())
    languages.insert(Language::c);
  if (!folder.request.cxx.empty())
    languages.insert(Language::cxx);
  Toolchain toolchain = identify_toolchain(invoker, folder.request, catalog, languages);
  std::erase_if(toolchain.compilers, [&](const auto& entry) { return !languages.contains(entry.first); });
  // Checks that made static libraries are right to do so where nothing can be linked.
  const auto archives = [](const RecordedCheck& check) { return check.commands.archives; };
  if (std::any_of(folder.checks.begin(), folder.checks.end(), archives))
    toolchain.request.compile_only = !build_control(invoker, toolchain.compilers.begin()->second, false).ok();
  return toolchain;
}

} // namespace

Recheck examine_build_folder(Invoker& invoker, const Catalog& catalog, const BuildFolder& folder) {
  Recheck opinion{.report = {.toolchain = toolchain_of(invoker, catalog, folder)},
                  .unreconstructed = folder.unreconstructed};
  const auto executor = make_local_executor(invoker, opinion.report.toolchain);
  const Sanity sanity = diagnose_sanity({invoker, catalog, opinion.report.toolchain, *executor});
  Words stray_flags;
  for (const Finding& finding : sanity.findings)
    append(stray_flags, finding.culprits);
  std::vector<Judgement> judgements(folder.checks.size());
  if (sanity.health != Sanity::Health::broken)
    judgements = CheckExaminer(invoker, catalog, opinion.report.toolchain, stray_flags).judge_all(folder.checks);

  std::vector<WrongAnswer> wrong_answers;
  Words cured_flags;
  for (std::size_t index = 0; index < judgements.size(); ++index) {
    if (!judgements[index].is_known)
      opinion.unreconstructed.push_back(folder.checks[index].variable);
    else
      ++opinion.checks_asked;
    if (const std::optional<WrongAnswer>& wrong = judgements[index].wrong) {
      wrong_answers.push_back(*wrong);
      append(cured_flags, concat(wrong->culprits, wrong->cure));
    }
  }
  Findings& findings = opinion.report.findings = wrong_answer_findings(wrong_answers);
  for (const Finding& finding : sanity.findings)
    if (finding.culprits.empty() || !flags_except(finding.culprits, cured_flags).empty())
      findings.push_back(finding);
  std::sort(opinion.unreconstructed.begin(), opinion.unreconstructed.end());
  return opinion;
}

} // namespace buildprobe
