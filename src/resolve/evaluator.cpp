// A condition has three possible values, because a probe may have no answer: its compiler crashed, or nothing here can
// run its program. Taking that for "no" would let `not X` turn an option on without evidence. So `unknown` passes
// through `not`, and decides an `and` or an `or` only where no other part does.
//
// Each verdict also carries its reasons and the questions that it relies on. They are collected while the condition is
// judged, so that what `explain` prints cannot differ from what decided.
#include "resolve/evaluator.hpp"

#include "base/format.hpp"
#include "base/spelling.hpp"
#include "model/package_range.hpp"
#include "model/question.hpp"
#include "resolve/facts.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// Keeps the reasons of the parts that decided. One true alternative is enough, and the first is the one relied on.
/// `parts` is not empty.
Verdict combine_verdicts(std::vector<Verdict> parts, bool needs_all) {
  const auto less_true = [](const Verdict& left, const Verdict& right) { return left.truth < right.truth; };
  const auto [least, greatest] = std::minmax_element(parts.begin(), parts.end(), less_true);
  Verdict whole;
  whole.truth = needs_all ? least->truth : greatest->truth;
  std::erase_if(parts, [&](const Verdict& part) { return part.truth != whole.truth; });
  if (!needs_all && whole.truth == Truth::yes)
    return parts.front();
  for (const Verdict& part : parts)
    append_new(whole.support, part.support);
  // A failed `and` keeps the order in which it was written: in `target.os == 'linux' and X`, the first part explains
  // why the second fails too. But what the target rules out comes before all else, since a newer compiler would not
  // help.
  if (needs_all && whole.truth == Truth::no)
    std::stable_partition(parts.begin(), parts.end(), [](const Verdict& part) { return part.by_target; });
  if (!needs_all || whole.truth == Truth::yes)
    std::stable_sort(parts.begin(), parts.end(), [](const Verdict& left, const Verdict& right) {
      return std::pair(!left.by_target, left.weight) > std::pair(!right.by_target, right.weight);
    });
  whole.root = parts.front().root;
  whole.weight = parts.front().weight;
  whole.by_target = parts.front().by_target;
  std::set<std::string> said;
  for (const Verdict& part : parts)
    for (const std::string& reason : part.because)
      if (said.insert(reason).second)
        whole.because.push_back(reason);
  return whole;
}

bool starts_as_number(std::string_view text) { return !text.empty() && text.front() >= '0' && text.front() <= '9'; }

bool is_plain_version(std::string_view text) {
  return starts_as_number(text) && text.find_first_not_of("0123456789.") == std::string::npos;
}

/// Nothing for words, which have no order.
std::optional<int> order_of(const std::string& left, const std::string& right) {
  const std::optional<long long> first = parse_integer(left);
  const std::optional<long long> second = parse_integer(right);
  if (first && second)
    return static_cast<int>(*first > *second) - static_cast<int>(*first < *second);
  if (starts_as_number(left) && starts_as_number(right))
    return compare_versions(left, right);
  return std::nullopt;
}

Truth truth_of(bool value) { return value ? Truth::yes : Truth::no; }

Truth compare_texts(const std::string& left, const std::string& relation, const std::string& right) {
  const std::optional<int> order = order_of(left, right);
  if (relation == "==" || relation == "!=") {
    const bool equal = left == right || (is_plain_version(left) && is_plain_version(right) && order == 0);
    return truth_of(equal == (relation == "=="));
  }
  if (!order)
    return Truth::unknown;
  return truth_of(relation_holds(relation, *order));
}

std::string shown_value(const std::string& text) { return is_plain_version(text) ? text : format_text("'{}'", text); }

std::string shown_operand(const Operand& operand) {
  if (operand.kind == Operand::Kind::literal)
    return shown_value(operand.text);
  if (operand.kind == Operand::Kind::value)
    return format_text("value({})", operand.text);
  return operand.text;
}

/// The length of the longest run of letters and digits that a name shares with a question, as USE_FMA3 does with
/// `x86.fma`. One or two are chance.
std::size_t likeness(const std::string& name, const std::string& question) {
  constexpr std::size_t shortest = 3;
  const std::string whole = letters_and_digits(name);
  const std::string subject = letters_and_digits(question.substr(question.find_first_of(".:") + 1));
  std::size_t longest = 0;
  for (std::size_t start = 0; start < subject.size(); ++start)
    while (start + longest < subject.size() && contains(whole, subject.substr(start, longest + 1)))
      ++longest;
  return longest < shortest ? 0 : longest;
}

} // namespace

Words Evaluator::groundwork_of(const std::string& key) const {
  Words ids{key};
  for (std::size_t next = 0; next < ids.size(); ++next)
    if (const auto probe = catalog_.probes.find(ids[next]); probe != catalog_.probes.end())
      append_new(ids, concat(probe->second.needs, probe->second.implies));
  return ids;
}

Verdict Evaluator::with_own_reason_first(const std::string& name, Verdict verdict) const {
  Words rivals = verdict.support;
  std::erase_if(rivals, [&](const std::string& key) { return weight_of(key) != verdict.weight; });
  if (verdict.truth != Truth::yes || rivals.empty())
    return verdict;
  // Where the name says nothing, the question that asks for most is the one that the others lead up to.
  const auto rank = [&](const std::string& key) { return std::pair(likeness(name, key), groundwork_of(key).size()); };
  const std::string& own =
      *std::max_element(rivals.begin(), rivals.end(),
                        [&](const std::string& left, const std::string& right) { return rank(left) < rank(right); });
  const auto reason = std::find_if(verdict.because.begin(), verdict.because.end(),
                                   [&](const std::string& text) { return text.starts_with(own + " "); });
  if (reason != verdict.because.end()) {
    std::rotate(verdict.because.begin(), reason, reason + 1);
    verdict.root = verdict.because.front();
  }
  return verdict;
}

Verdict Evaluator::judge(const Condition& condition, Gate gate, bool wanted) const {
  using Kind = Condition::Kind;
  if (condition.kind == Kind::decision)
    return judge_decision(condition.text);
  if (condition.kind == Kind::comparison)
    return judge_comparison(condition);
  if (condition.kind == Kind::negation) {
    Verdict verdict = judge(condition.parts.front(), gate, !wanted);
    if (verdict.truth != Truth::unknown)
      verdict.truth = truth_of(verdict.truth == Truth::no);
    return verdict;
  }
  std::vector<Verdict> parts;
  if (condition.kind == Kind::question) {
    for (const std::string& question : expanded({condition.text}))
      parts.push_back(judge_question(question, gate, wanted));
    if (parts.empty()) {
      Verdict none =
          verdict_of(Truth::no, format_text("{} has no probe for {}", condition.text, report_.toolchain.target.arch));
      none.by_target = true;
      return none;
    }
  }
  for (const Condition& part : condition.parts)
    parts.push_back(judge(part, gate, wanted));
  if (parts.empty() && condition.kind == Kind::all)
    return verdict_of(Truth::yes, "the profile asks nothing more");
  if (parts.empty())
    return verdict_of(Truth::no, "the profile says `false`");
  return combine_verdicts(std::move(parts), condition.kind != Kind::any);
}

Verdict Evaluator::judge_question(const std::string& question, Gate gate, bool wanted) const {
  const auto judge_result = question.starts_with("runs(") ? judge_runs_here : judge_usable;
  const std::string key = result_key(question);
  Verdict verdict = judge_result(key, report_.probes);
  verdict.weight = weight_of(key);
  verdict.by_target = verdict.weight == Weight::circumstance;
  if (verdict.truth != Truth::yes || !wanted)
    return verdict;
  if (Verdict gated = judge_gate(key, gate); gated.truth != Truth::yes) {
    gated.weight = verdict.weight;
    return gated;
  }
  verdict.support = {key};
  return verdict;
}

Weight Evaluator::weight_of(const std::string& key) const {
  const auto probe = catalog_.probes.find(key);
  if (probe == catalog_.probes.end())
    return Weight::question;
  if (!applies_to(probe->second, report_.toolchain.target))
    return Weight::circumstance;
  if (probe->second.kind == ProbeKind::payload)
    return Weight::payload;
  return Weight::question;
}

Verdict Evaluator::judge_gate(const std::string& key, Gate gate) const {
  if (gate == Gate::runs_here) {
    const Verdict here = judge_runs_here(key, report_.probes);
    return verdict_of(here.truth, "the baseline is native, and " + here.root);
  }
  if (gate == Gate::none)
    return {};
  const Words above = features_above(baseline_, report_.probes.at(key), catalog_, report_.toolchain.target);
  if (above.empty())
    return {};
  const std::string name = baseline_.name.empty() ? "what the compiler targets" : baseline_.name;
  const char* why = "no run-time check guards this code";
  if (report_.toolchain.target.arch.starts_with("wasm"))
    why = "no run-time check can guard code in WebAssembly";
  return verdict_of(Truth::no, format_text("the baseline ({}) lacks {}, and {}", name, join(above, ", "), why));
}

Verdict Evaluator::judge_decision(const std::string& name) const {
  const Verdict& decided = decisions_.at(name);
  if (decided.truth == Truth::yes)
    return verdict_of(Truth::yes, name + " is on");
  return {Truth::no,        {format_text("{} is off: {}", name, decided.root)}, decided.root, {}, decided.weight,
          decided.by_target};
}

Verdict Evaluator::judge_comparison(const Condition& comparison) const {
  const Value left = value_of(comparison.left);
  const Value right = value_of(comparison.right);
  Truth truth = Truth::unknown;
  if (left.text && right.text)
    truth = compare_texts(*left.text, comparison.text, *right.text);
  else if (left.is_known && right.is_known)
    truth = truth_of(comparison.text == "!=");
  Words reasons{left.reason, right.reason};
  std::erase(reasons, "");
  if (truth == Truth::unknown && left.text && right.text)
    reasons.emplace_back("only numbers and versions have an order");
  constexpr const char* outcomes[] = {"is false", "is unknown", "holds"}; // In the order of `Truth`.
  std::string sentence = format_text("{} {} {} {}", shown_operand(comparison.left), comparison.text,
                                     shown_operand(comparison.right), outcomes[static_cast<std::size_t>(truth)]);
  if (!reasons.empty())
    sentence += ": " + join(reasons, ", and ");
  Verdict verdict = verdict_of(truth, sentence);
  if (starts_with_any(comparison.text, {"<", ">"}))
    verdict.weight = Weight::threshold;
  for (const Operand* operand : {&comparison.left, &comparison.right})
    if (operand->kind == Operand::Kind::fact && is_one_of(operand->text, {"target.arch", "target.os"}))
      verdict.by_target = true;
  return verdict;
}

Evaluator::Value Evaluator::value_of(const Operand& operand) const {
  if (operand.kind == Operand::Kind::literal)
    return {operand.text};
  if (operand.kind == Operand::Kind::fact) {
    const std::optional<std::string> fact = fact_value(operand.text, report_);
    if (!fact)
      return {std::nullopt, false, "that compiler was not identified"};
    return {fact, true, "it is " + shown_value(*fact)};
  }
  const std::string key = result_key(operand.text);
  if (const Verdict usable = judge_usable(key, report_.probes); usable.truth != Truth::yes)
    return {std::nullopt, usable.truth == Truth::no, usable.root};
  const Result& result = report_.probes.at(key);
  if (result.runs == Runs::no || result.runs == Runs::unknown)
    return {std::nullopt, false, judge_runs_here(key, report_.probes).root};
  if (!result.value && result.runs != Runs::yes)
    return {std::nullopt, true, key + " gives no value"};
  const std::string text = result.value.value_or("");
  return {text, true, format_text("{} gives {}", key, shown_value(text))};
}

Words Evaluator::expanded(const Words& questions) const {
  Words all;
  for (const std::string& question : questions) {
    const bool is_glob = parse_question(question, catalog_).kind == CheckKind::glob;
    if (is_glob)
      append_new(all, expand_glob(question, catalog_, report_.toolchain.target));
    else
      append_new(all, {question});
  }
  return all;
}

std::string Evaluator::result_key(const std::string& question) const {
  const Question parsed = parse_question(question, catalog_);
  if (parsed.must_run && report_.probes.contains(parsed.subject))
    return parsed.subject;
  return question;
}

} // namespace buildprobe
