// An option or backend is decided in three steps. Its condition is judged against the results. The user's `--set` is
// applied, which may override a no or make it an unmet demand. Then a backend that is on gets the flags of the
// questions that it relied on, and is called verified if their programs ran here.
//
// Running is kept out of the decision itself, except under the native baseline, because a package is often built on a
// machine that lacks the instruction sets of its users.
#include "resolve/resolve.hpp"

#include "base/format.hpp"
#include "model/question_forms.hpp"
#include "resolve/delivery.hpp"
#include "resolve/speed_gate.hpp"
#include "resolve/variables.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace buildprobe {
namespace {

std::string rule_in_words(const Rule& rule, bool is_backend) {
  Words parts;
  if (!rule.when.text.empty()) {
    Words lines;
    for (const std::string_view line : split_lines(trim(rule.when.text)))
      lines.emplace_back(trim(line));
    parts.push_back("when " + join(lines, " "));
  }
  Words needs;
  for (const Sourced& need : rule.needs)
    needs.push_back(need.text);
  if (!needs.empty())
    parts.push_back("needs " + join(needs, ", "));
  if (is_backend && rule.dispatch)
    parts.emplace_back("dispatched at run time");
  else if (is_backend)
    parts.emplace_back("not dispatched");
  if (parts.empty())
    parts.emplace_back("always");
  return format_text("{} ({}:{})", join(parts, "; "), rule.where.file, rule.where.line);
}

std::string subject_and_verb(const Words& names) {
  const char* verb = names.size() == 1 ? " is" : " are";
  return join(names, ", ") + verb;
}

/// Decides options and backends one by one, each after those that it mentions.
class Decider {
public:
  Decider(const Policy& policy, const Catalog& catalog, const ResolvedBaseline& baseline, const FlagMerger& merge,
          Evaluator& evaluator, Report& report)
      : policy_(policy), catalog_(catalog), baseline_(baseline), merge_(merge), evaluator_(evaluator), report_(report) {
  }

  void decide(const DecisionEntry& entry) {
    const std::string& name = entry.rule->name;
    Decision decision;
    decision.rule = rule_in_words(*entry.rule, entry.is_backend);
    if (!entry.is_switched_off()) {
      decision.questions = evaluator_.expanded(entry.mentions.questions);
      decision.options = entry.mentions.decisions;
    }
    Verdict verdict = apply_setting(entry, evaluator_.with_own_reason_first(name, judge(entry)));
    decision.value = verdict.truth == Truth::yes;
    decision.because = verdict.because;
    decision.dispatch = is_dispatched(entry);
    if (decision.value) {
      supports[name] = verdict.support;
      describe_support(verdict.support, decision);
    } else {
      decision.other_architecture = is_for_other_architecture(entry.condition);
    }
    if (decision.value && entry.is_backend) {
      gather_flags(verdict.support, decision);
      gather_definitions(*entry.rule, verdict.support, decision);
      verify(name, verdict.support, decision);
    }
    auto& decisions = entry.is_backend ? report_.backends : report_.options;
    decisions[name] = std::move(decision);
    evaluator_.record(name, std::move(verdict));
  }

  /// One note for each cause, however many options and backends share it.
  void add_notes() {
    for (const auto& [cause, names] : undecided_)
      add_finding("undecided", Severity::note,
                  format_text("{} off for want of an answer: {}", subject_and_verb(names), cause),
                  format_text("If you know that it works, add --set {}=force", names.front()));
    if (!cannot_run_.names.empty())
      add_finding(
          "cannot-run-here", Severity::note,
          format_text("{} on, but cannot run on this machine ({}), so a test here may warn of unsupported hardware",
                      subject_and_verb(cannot_run_.names), join(cannot_run_.causes, "; ")),
          "Nothing, for a package. To build for this machine alone, add --baseline native");
    if (!not_tried_.names.empty())
      add_finding(
          "not-verified", Severity::note,
          format_text("{} on, but not verified: {}", subject_and_verb(not_tried_.names), not_tried_.causes.front()),
          "");
  }

  Words unmet;
  Supports supports;

private:
  /// Backends that are on though their programs did not run here, and why they did not.
  struct Unverified {
    Words names, causes;
  };

  void add_finding(const char* code, Severity severity, std::string message, std::string fix) {
    report_.findings.push_back({code, severity, std::move(message), {}, std::move(fix)});
  }

  static Verdict switched_off(const DecisionEntry& entry) {
    const std::string& name = entry.rule->name;
    if (entry.setting)
      return verdict_of(Truth::no, format_text("--set {}=off", name));
    return verdict_of(Truth::no, format_text("the profile leaves it off; --set {}=on asks for it", name));
  }

  Verdict judge(const DecisionEntry& entry) const {
    if (entry.is_switched_off())
      return switched_off(entry);
    if (const Verdict usual = evaluator_.judge(entry.by_default); !entry.setting && usual.truth != Truth::yes)
      return verdict_of(Truth::no, format_text("{} ({})", switched_off(entry).root, usual.root));
    if (!entry.is_backend)
      return evaluator_.judge(entry.condition);
    if (baseline_.is_native()) {
      const Verdict verdict = evaluator_.judge(entry.condition, Gate::runs_here);
      if (entry.setting)
        return verdict;
      return unless_slower(verdict, report_.probes);
    }
    // Dispatched code checks the CPU before it runs, so it may go beyond the baseline.
    const Gate gate = is_dispatched(entry) ? Gate::none : Gate::baseline;
    return evaluator_.judge(entry.condition, gate);
  }

  /// No check can guard code in WebAssembly, where one unknown instruction keeps the whole module from loading.
  bool is_dispatched(const DecisionEntry& entry) const {
    return entry.rule->dispatch && !report_.toolchain.target.arch.starts_with("wasm");
  }

  Verdict apply_setting(const DecisionEntry& entry, Verdict verdict) {
    const std::string& name = entry.rule->name;
    if (verdict.truth == Truth::yes)
      return verdict;
    const std::string& reason = verdict.because.front();
    if (entry.setting == Setting::force) {
      add_finding("forced", Severity::warning, format_text("{} is forced on, although {}", name, reason),
                  format_text("Leave out --set {}=force", name));
      Verdict forced = verdict_of(Truth::yes, format_text("--set {}=force, although {}", name, reason));
      forced.support = questions_that_build(entry);
      return forced;
    }
    if (entry.setting == Setting::on)
      unmet.push_back(format_text("--set {}=on cannot be met: {}", name, join(verdict.because, "; ")));
    else if (verdict.truth == Truth::unknown)
      undecided_[verdict.root].push_back(name);
    return verdict;
  }

  /// Whether the target's architecture alone makes it false, whatever the toolchain can do.
  bool is_for_other_architecture(const Condition& condition) const {
    using Kind = Condition::Kind;
    const auto part_is = [&](const Condition& part) { return is_for_other_architecture(part); };
    const std::vector<Condition>& parts = condition.parts;
    if (condition.kind == Kind::all)
      return std::any_of(parts.begin(), parts.end(), part_is);
    if (condition.kind == Kind::any)
      return !parts.empty() && std::all_of(parts.begin(), parts.end(), part_is);
    if (condition.kind == Kind::decision) {
      const auto& decisions = report_.backends.contains(condition.text) ? report_.backends : report_.options;
      return decisions.at(condition.text).other_architecture;
    }
    if (condition.kind == Kind::question) {
      const Words questions = evaluator_.expanded({condition.text});
      return questions.empty() || is_foreign(evaluator_.result_key(questions.front()));
    }
    const Condition& compared = condition.kind == Kind::negation ? parts.front() : condition;
    const bool names_architecture = compared.kind == Kind::comparison &&
                                    (compared.left.text == "target.arch" || compared.right.text == "target.arch");
    return names_architecture && evaluator_.judge(condition).truth == Truth::no;
  }

  bool is_foreign(const std::string& key) const {
    const auto found = catalog_.probes.find(key);
    if (found == catalog_.probes.end())
      return false;
    const Probe& probe = found->second;
    if (!probe.arch.empty() && !has_word(probe.arch, report_.toolchain.target.arch))
      return true;
    return std::any_of(probe.needs.begin(), probe.needs.end(),
                       [&](const std::string& need) { return is_foreign(need); });
  }

  void describe_support(const Words& support, Decision& decision) const {
    for (const std::string& key : support) {
      const Result& result = report_.probes.at(key);
      append_new(decision.instruction_sets, features_above({}, result, catalog_, report_.toolchain.target));
      const auto probe = catalog_.probes.find(key);
      if (result.runs == Runs::yes && probe != catalog_.probes.end() && probe->second.kind == ProbeKind::payload)
        decision.payload_ran = true;
    }
  }

  Words questions_that_build(const DecisionEntry& entry) const {
    Words keys;
    for (const std::string& question : evaluator_.expanded(entry.mentions.questions))
      if (const auto found = report_.probes.find(evaluator_.result_key(question));
          found != report_.probes.end() && found->second.builds == Builds::yes)
        append_new(keys, {found->first});
    return keys;
  }

  void gather_flags(const Words& support, Decision& decision) const {
    if (!support.empty())
      decision.flags = merge_(support);
    std::set<Words> link_flags_seen;
    for (const std::string& key : support) {
      const Result& result = report_.probes.at(key);
      // A static library must follow the last one that needs it.
      std::erase_if(decision.libraries,
                    [&](const std::string& library) { return has_word(result.libraries, library); });
      append(decision.libraries, result.libraries);
      // Repeats are dropped as whole lists and not word by word, since a word such as `-framework` may rightly come
      // twice.
      if (link_flags_seen.insert(result.link_flags).second)
        append(decision.link_flags, result.link_flags);
    }
  }

  /// The backend's own go first. Its probes may each have been built with another value of one name, such as the
  /// kernel that a shared check calls, and the build can be given only one.
  void gather_definitions(const Rule& rule, const Words& support, Decision& decision) {
    decision.definitions = rule.definitions;
    Words of_probes, disputed;
    for (const std::string& key : support)
      append_new(of_probes, report_.probes.at(key).definitions);
    add_new_definitions(decision.definitions, of_probes);
    for (const std::string& kept : std::span(decision.definitions).subspan(rule.definitions.size()))
      for (const std::string& other : of_probes)
        if (definition_name(other) == definition_name(kept) && definition_value(other) != definition_value(kept))
          disputed.push_back(format_text("{} and not {}", kept, other));
    if (!disputed.empty())
      add_finding("definitions-differ", Severity::note,
                  format_text("The probes of {} differ in their definitions, and it carries {}", rule.name,
                              join(disputed, ", ")),
                  "Choose with the backend's own `definitions`");
  }

  void verify(const std::string& name, const Words& support, Decision& decision) {
    std::string obstacle;
    bool any_ran = false;
    for (const std::string& key : support) {
      const Verdict here = judge_runs_here(key, report_.probes);
      any_ran = any_ran || report_.probes.at(key).runs == Runs::yes;
      if (here.truth == Truth::yes)
        continue;
      obstacle = here.root;
      if (report_.probes.at(key).usable()) {
        Unverified& unverified = here.truth == Truth::no ? cannot_run_ : not_tried_;
        unverified.names.push_back(name);
        append_new(unverified.causes, {here.root});
      }
      break;
    }
    if (obstacle.empty() && is_forced_against_evidence(name, decision))
      obstacle = "it was forced on";
    if (obstacle.empty() && !any_ran)
      obstacle = "it has no payload that runs";
    decision.verified = obstacle.empty();
    if (decision.verified)
      return;
    decision.because.push_back("not verified: " + obstacle);
    if (policy_.require_verified)
      unmet.push_back(format_text("--require-verified cannot be met: {} is on, but {}", name, obstacle));
  }

  bool is_forced_against_evidence(const std::string& name, const Decision& decision) const {
    const auto setting = policy_.settings.find(name);
    const auto is_usable = [&](const std::string& question) {
      return judge_usable(evaluator_.result_key(question), report_.probes).truth == Truth::yes;
    };
    return setting != policy_.settings.end() && setting->second == Setting::force &&
           !std::all_of(decision.questions.begin(), decision.questions.end(), is_usable);
  }

  const Policy& policy_;
  const Catalog& catalog_;
  const ResolvedBaseline& baseline_;
  const FlagMerger& merge_;
  Evaluator& evaluator_;
  Report& report_;
  std::map<std::string, Words> undecided_; ///< Names by cause.
  Unverified cannot_run_, not_tried_;
};

Words input_files(const Profile& profile, const Catalog& catalog, const Results& results) {
  Words files = profile.files;
  for (const auto& [id, probe] : catalog.probes)
    if (!probe.builtin && results.contains(id))
      for (const SourceFile& source : probe.sources)
        append_new(files, {source.path});
  return files;
}

bool any_cuda_builds(const Catalog& catalog, const Results& results) {
  return std::any_of(catalog.probes.begin(), catalog.probes.end(), [&](const auto& entry) {
    const Probe& probe = entry.second;
    return probe.language == Language::cuda && probe.kind != ProbeKind::driver && probe.stage != Stage::preprocess &&
           results.contains(probe.id) && results.at(probe.id).builds == Builds::yes;
  });
}

} // namespace

Words required_questions(const Profile& profile, const Policy& policy, const Catalog& catalog) {
  check_private_names(profile);
  const RuleBook book = make_rule_book(profile, policy, catalog);
  std::set<std::string> questions;
  for (const DecisionEntry& entry : book.decisions)
    if (!entry.is_switched_off())
      questions.insert(entry.mentions.questions.begin(), entry.mentions.questions.end());
  for (const VariableEntry& entry : book.variables)
    questions.insert(entry.mentions.questions.begin(), entry.mentions.questions.end());
  return {questions.begin(), questions.end()};
}

Words resolve(const Profile& profile, const Policy& policy, const Catalog& catalog, const FlagMerger& merge,
              Report& report) {
  Sourced requested = requested_baseline(profile, policy);
  // One --baseline cannot suit every slice. Giving it a file makes it count as a profile's baseline, which yields a
  // note rather than an error on another architecture.
  if (!report.slice.empty() && requested.where.file.empty())
    requested.where.file = "--baseline";
  const ResolvedBaseline baseline = resolve_baseline(requested, catalog, report.toolchain, report.findings);
  report.baseline = baseline.name;
  report.baseline_features = baseline.features;
  report.baseline_flags = baseline.flags;
  report.profiles = profile.names;
  report.inputs = input_files(profile, catalog, report.probes);
  report.cuda_builds = any_cuda_builds(catalog, report.probes);
  report.usage = profile.usage;
  report.checked_against = profile.checked_against;
  report.env_loads_cache = profile.env_loads_cache;

  const RuleBook book = make_rule_book(profile, policy, catalog);
  Evaluator evaluator(report, catalog, baseline);
  Decider decider(policy, catalog, baseline, merge, evaluator, report);
  for (const DecisionEntry& entry : book.decisions)
    decider.decide(entry);
  decider.add_notes();
  for (const VariableEntry& entry : book.variables)
    report.variables[entry.rule->name] = decide_variable(entry, evaluator, decider.supports, {merge, baseline});
  add_deliveries(profile, report);
  return decider.unmet;
}

} // namespace buildprobe
