// The true answer comes from the engine where a check is one of its questions, in batches. Any other check is compiled
// again without the user's flags that have no say in it. Where the two answers differ, the check is replayed as the
// configure ran it, under ever fewer flags, which gives the culprits and tries the fix.
#include "diagnose/build_dir/recheck.hpp"

#include "base/error.hpp"
#include "diagnose/build_dir/replay.hpp"
#include "diagnose/build_dir/wrong_answer.hpp"
#include "diagnose/experiment.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "model/question.hpp"
#include "probe/culprits.hpp"
#include "probe/engine.hpp"
#include "probe/identify.hpp"
#include "probe/sanity.hpp"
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

Words link_only_flags(const Check& setting) {
  return concat(flags_except(setting.link.flags, setting.compile.flags), setting.link.link_flags);
}

/// Whether the engine's result says anything about what the check asked.
bool is_verdict(const JournalEntry& entry, const Result& result) {
  // A flag such as -nostdinc is sound although ordinary code does not build with it.
  if (result.builds == Builds::no && !entry.check.tested_flags.empty() && entry.passed)
    return result.cause == Cause::unknown_flag || result.cause == Cause::ignored_flag ||
           result.cause == Cause::assembler_rejects || result.cause == Cause::missing_library;
  return result.builds == Builds::yes || result.builds == Builds::no;
}

class Rechecker {
public:
  Rechecker(const ToolchainUnderTest& tested, const BuildSystem& system, Words stray_flags)
      : tested_(tested), system_(system), stray_flags_(std::move(stray_flags)) {}

  std::vector<Judgement> judge_all(const std::vector<JournalEntry>& entries) {
    const std::vector<std::optional<Result>> proper = ask_engine(entries);
    std::vector<Judgement> judgements(entries.size());
    parallel_for(entries.size(), tested_.invoker.settings().jobs, [&](std::size_t index) {
      if (entries[index].known())
        judgements[index] = judge(entries[index], proper[index]);
    });
    return judgements;
  }

private:
  /// One engine for each setting of flags, so that the questions of a setting are batched.
  std::vector<std::optional<Result>> ask_engine(const std::vector<JournalEntry>& entries) {
    std::map<std::tuple<Language, Words, Words>, std::vector<std::size_t>> settings;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (!is_askable(entries[index].check.question, tested_.catalog))
        continue;
      const Check setting = setting_of(entries[index].check);
      settings[{setting.compiler.language, setting.compile.flags, link_only_flags(setting)}].push_back(index);
    }
    std::vector<std::optional<Result>> results(entries.size());
    for (const auto& [setting, indices] : settings) {
      Compiler compiler = tested_.toolchain.compilers.at(std::get<Language>(setting));
      std::tie(std::ignore, compiler.flags, compiler.link_flags) = setting;
      const Toolchain toolchain = tested_.with(compiler);
      Words questions;
      for (const std::size_t index : indices)
        append_new(questions, {entries[index].check.question});
      const Results answers = Engine(tested_.invoker, toolchain, tested_.catalog, tested_.executor).answer(questions);
      for (const std::size_t index : indices)
        if (const Result& result = answers.at(entries[index].check.question); is_verdict(entries[index], result))
          results[index] = result;
    }
    return results;
  }

  /// The flags that may have made the answer wrong. What a project adds for one source check, such as -Werror, is that
  /// check's point, so there only the user's are suspected.
  Words suspects(const JournalEntry& entry, const Compiler& compiler, bool by_engine) const {
    if (by_engine && !entry.check.tested_flags.empty()) {
      const Check setting = setting_of(entry.check);
      return without_roles(concat(setting.compile.flags, link_only_flags(setting)), {FlagRole::selects_toolchain});
    }
    return filter_flags(concat(compiler.flags, compiler.link_flags), [&](const Words& group) {
      const FlagRole role = role_of(group);
      if (entry.passed)
        return role == FlagRole::allows_undefined || find_option(group[0]).has(silences_all);
      return role == FlagRole::enables_warning || role == FlagRole::makes_errors || has_word(stray_flags_, group[0]);
    });
  }

  /// For a check whose flag we do not know: whether it drew a refusal that the setting alone does not draw.
  bool has_own_refusal(std::string_view logged, std::string_view of_setting) const {
    const auto lines = split_lines(logged);
    return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
      return system_.takes_for_refusal(line) && !contains(of_setting, line);
    });
  }

  /// `proper` is the engine's answer, if it has one.
  Judgement judge(const JournalEntry& entry, const std::optional<Result>& proper) const {
    if (proper && proper->usable() == entry.passed)
      return {.is_known = true};
    const Check& check = entry.check;
    const Compiler& compiler = tested_.toolchain.compilers.at(check.compiler.language);
    const Replay replay(tested_.invoker, tested_.executor, system_, compiler, check);
    const Replayed as_recorded = replay.run();
    const bool repeats = as_recorded.passed == entry.passed;
    // A yes that we cannot repeat may rest on a file that the configure has since removed.
    const bool disagreement_proves_nothing = !entry.is_exact || (entry.passed && !proper);
    if (!as_recorded.passed.has_value() || (!repeats && disagreement_proves_nothing))
      return {};
    if (repeats && check.kind == CheckKind::compiler_flag && check.tested_flags.empty() &&
        has_own_refusal(entry.answer.compile_messages, as_recorded.step.output))
      return {.is_known = true};

    // Unless the engine decides, the answer is wrong only if it turns once the suspects are gone.
    const bool engine_decides = proper && (entry.passed || !check.tested_flags.empty());
    const Words suspect_flags = suspects(entry, compiler, proper.has_value());
    const Replayed relaxed = replay.run(suspect_flags);
    if (repeats && !engine_decides && relaxed.passed != !entry.passed)
      return {.is_known = relaxed.passed.has_value()};

    const Replayed& failing = entry.passed ? relaxed : as_recorded;
    WrongAnswer wrong{.entry = &entry,
                      .is_stale = !repeats,
                      .evidence = excerpt(failing.step.output),
                      .reproduce = replay.shell_script()};
    if (proper)
      wrong.reason = proper->reason;
    if (repeats)
      find_blame(replay, suspect_flags, wrong);
    if (repeats && !check.links() && entry.passed && wrong.culprits.empty())
      wrong.linking_cures = replay.run({}, true).passed == false;
    return {.is_known = true, .wrong = std::move(wrong)};
  }

  static void find_blame(const Replay& replay, const Words& suspect_flags, WrongAnswer& wrong) {
    // The search takes flags away from a compiler, and we take the same ones away from the check.
    Compiler suspects;
    append_new_flags(suspects.flags, suspect_flags);
    const FaultTest answers_wrongly = [&](const Compiler& variant) {
      return replay.run(flags_except(suspect_flags, variant.flags)).passed == wrong.entry->passed;
    };
    wrong.culprits = find_culprits(suspects, answers_wrongly);
    if (!wrong.culprits.empty())
      wrong.cure = find_cure(suspects, wrong.culprits, answers_wrongly);
  }

  const ToolchainUnderTest& tested_;
  const BuildSystem& system_;
  Words stray_flags_;
};

Toolchain toolchain_of(Invoker& invoker, const Catalog& catalog, const BuildFolder& folder) {
  std::set<Language> configured;
  for (const LanguageInfo& row : languages())
    if (!(folder.request.*row.command).empty())
      configured.insert(row.language);
  Toolchain toolchain = identify_toolchain(invoker, folder.request, catalog, configured);
  std::erase_if(toolchain.compilers, [&](const auto& entry) { return !configured.contains(entry.first); });
  // Checks that made static libraries are right to do so where nothing can be linked.
  const auto archives = [](const JournalEntry& entry) { return entry.known() && !entry.check.links(); };
  if (std::any_of(folder.journal.entries.begin(), folder.journal.entries.end(), archives))
    toolchain.request.compile_only = !build_control(invoker, toolchain.compilers.begin()->second, false).ok();
  return toolchain;
}

Finding note_on_unreconstructed(const Words& names) {
  constexpr std::size_t most_named = 12; // Enough to show what kind they are. The JSON has them all.
  return {.code = "unreconstructed-checks",
          .severity = Severity::note,
          .message = counted(names.size(), "check") + " could not be reconstructed",
          .evidence = listing(names, most_named)};
}

} // namespace

Recheck recheck_build_folder(Invoker& invoker, const Catalog& catalog, const BuildFolder& folder) {
  Recheck recheck{.report = {.toolchain = toolchain_of(invoker, catalog, folder)}};
  const auto executor = make_local_executor(invoker, recheck.report.toolchain);
  const ToolchainUnderTest tested{invoker, catalog, recheck.report.toolchain, *executor};
  const Sanity sanity = diagnose_sanity(tested);
  Words stray_flags;
  for (const Finding& finding : sanity.findings)
    append(stray_flags, finding.culprits);
  const std::vector<JournalEntry>& entries = folder.journal.entries;
  std::vector<Judgement> judgements(entries.size());
  if (sanity.health != Sanity::Health::broken)
    judgements = Rechecker(tested, *folder.system, stray_flags).judge_all(entries);

  std::vector<WrongAnswer> wrong_answers;
  Words cured_flags;
  for (std::size_t index = 0; index < judgements.size(); ++index) {
    if (judgements[index].is_known)
      ++recheck.checks_asked;
    else
      recheck.unreconstructed.push_back(entries[index].check.name);
    if (const std::optional<WrongAnswer>& wrong = judgements[index].wrong) {
      wrong_answers.push_back(*wrong);
      append(cured_flags, concat(wrong->culprits, wrong->cure));
    }
  }
  Findings& findings = recheck.report.findings = wrong_answer_findings(wrong_answers, *folder.system);
  // A stray flag that is blamed for a wrong answer needs no finding of its own.
  for (const Finding& finding : sanity.findings)
    if (finding.culprits.empty() || !flags_except(finding.culprits, cured_flags).empty())
      findings.push_back(finding);
  std::sort(recheck.unreconstructed.begin(), recheck.unreconstructed.end());
  if (!recheck.unreconstructed.empty())
    findings.push_back(note_on_unreconstructed(recheck.unreconstructed));
  return recheck;
}

} // namespace buildprobe
