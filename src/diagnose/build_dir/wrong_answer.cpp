#include "diagnose/build_dir/wrong_answer.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// A longer one, such as a list of flags, would crowd out the variable that it explains.
constexpr std::size_t longest_question = 48;

using SameCause = std::vector<const WrongAnswer*>;

bool share_a_cause(const WrongAnswer& left, const WrongAnswer& right) {
  return left.entry->passed == right.entry->passed && left.culprits == right.culprits &&
         (!left.culprits.empty() || (left.linking_cures && right.linking_cures));
}

std::string cause_in_words(const WrongAnswer& wrong, const BuildSystem& system) {
  if (wrong.is_stale)
    return "The same test gives the other answer now, so the machine or the environment has changed since";
  if (!wrong.culprits.empty())
    return format_text("The cause is {} among the flags", quote_command(wrong.culprits));
  if (wrong.linking_cures)
    return "The test made a static library and never linked";
  if (!wrong.entry->passed)
    return system.name() + "'s test fails for a reason of its own, and real code builds";
  const std::string detail = wrong.reason.empty() ? "" : ": " + wrong.reason;
  return format_text("{}'s test cannot see this{}", system.name(), detail);
}

void offer_fix(const SameCause& answers, const BuildSystem& system, Finding& finding) {
  const WrongAnswer& first = *answers.front();
  Words cure;
  Words names;
  for (const WrongAnswer* wrong : answers) {
    append_new(cure, wrong->cure);
    names.push_back(wrong->entry->check.name);
  }
  const auto is_cured = [](const WrongAnswer* wrong) { return !wrong->cure.empty(); };
  finding.fix_tested = first.is_stale || first.linking_cures || std::all_of(answers.begin(), answers.end(), is_cured);
  const Words& to_remove = cure.empty() ? first.culprits : cure;
  if (first.is_stale)
    finding.fix = "Drop the cached answer: " + system.how_to_ask_again(names);
  else if (!first.culprits.empty())
    finding.fix = format_text(
        "Remove {} from the flags, and configure in a new folder, since {} keeps both the flags and the answers",
        quote_command(to_remove), system.name());
  else if (first.linking_cures)
    finding.fix = system.how_to_link();
  else
    finding.fix = "Give the true answer: " + quote_shell(system.answer_argument(names.front(), !first.entry->passed));
}

std::string name_with_question(const Check& check) {
  if (check.question.empty() || check.question.size() > longest_question)
    return check.name;
  return format_text("{} ({})", check.name, check.question);
}

Finding finding_about(const SameCause& answers, const BuildSystem& system) {
  const WrongAnswer& first = *answers.front();
  Words names;
  for (const WrongAnswer* wrong : answers)
    names.push_back(name_with_question(wrong->entry->check));
  const auto yes_or_no = [](bool answer) { return answer ? "yes" : "no"; };
  const bool said_yes = first.entry->passed;
  Finding finding{.code = said_yes ? "false-positive" : "false-negative",
                  .message = format_text("{} answered {} for {}, and the true answer is {}. {}", system.name(),
                                         yes_or_no(said_yes), listing(names), yes_or_no(!said_yes),
                                         cause_in_words(first, system)),
                  .culprits = first.culprits,
                  .evidence = first.evidence.empty() ? first.reason : first.evidence,
                  .reproduce = first.reproduce};
  offer_fix(answers, system, finding);
  return finding;
}

} // namespace

Findings wrong_answer_findings(const std::vector<WrongAnswer>& answers, const BuildSystem& system) {
  std::vector<SameCause> causes;
  for (const WrongAnswer& wrong : answers) {
    const auto same = std::find_if(causes.begin(), causes.end(),
                                   [&](const SameCause& cause) { return share_a_cause(*cause.front(), wrong); });
    if (same == causes.end())
      causes.push_back({&wrong});
    else
      same->push_back(&wrong);
  }
  // What the user's own flags caused comes first.
  std::stable_partition(causes.begin(), causes.end(),
                        [](const SameCause& cause) { return !cause.front()->culprits.empty(); });
  Findings findings;
  for (const SameCause& cause : causes)
    findings.push_back(finding_about(cause, system));
  return findings;
}

} // namespace buildprobe
