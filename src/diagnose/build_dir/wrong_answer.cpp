#include "diagnose/build_dir/wrong_answer.hpp"

#include "base/quote.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t longest_question = 48;

using SameCause = std::vector<const WrongAnswer*>;

bool share_a_cause(const WrongAnswer& left, const WrongAnswer& right) {
  return left.check->answer == right.check->answer && left.culprits == right.culprits &&
         (!left.culprits.empty() || (left.linking_cures && right.linking_cures));
}

std::string cause_in_words(const WrongAnswer& wrong) {
  if (wrong.is_stale)
    return "The same test gives the other answer now, so the machine or the environment has changed since";
  if (!wrong.culprits.empty())
    return "The cause is " + quote_command(wrong.culprits) + " among the flags";
  if (wrong.linking_cures)
    return "The test made a static library and never linked";
  if (!wrong.check->answer)
    return "CMake's test fails for a reason of its own, and real code builds";
  return "CMake's test cannot see this" + (wrong.reason.empty() ? "" : ": " + wrong.reason);
}

void offer_fix(const SameCause& answers, Finding& finding) {
  const WrongAnswer& first = *answers.front();
  Words cure;
  Words forget{"cmake"};
  for (const WrongAnswer* wrong : answers) {
    append_new(cure, wrong->cure);
    append(forget, {"-U", wrong->check->variable});
  }
  const std::string again = answers.size() > 3 || contains(quote_command(forget), " or ")
                                ? "configure in a new folder"
                                : "configure again with `" + quote_command(forget) + " .` in the build folder";
  const auto is_cured = [](const WrongAnswer* wrong) { return !wrong->cure.empty(); };
  finding.fix_tested = first.is_stale || first.linking_cures || std::all_of(answers.begin(), answers.end(), is_cured);
  if (first.is_stale)
    finding.fix = "Drop the cached answer: " + again;
  else if (!first.culprits.empty())
    finding.fix = "Remove " + quote_command(cure.empty() ? first.culprits : cure) +
                  " from the flags, and configure in a new folder, since CMake keeps both the flags and the answers";
  else if (first.linking_cures)
    finding.fix = "Do not set CMAKE_TRY_COMPILE_TARGET_TYPE to STATIC_LIBRARY, and configure in a new folder";
  else
    finding.fix =
        "Give the true answer: " + quote_shell("-D" + first.check->variable + (first.check->answer ? "=" : "=1"));
}

Finding finding_about(const SameCause& answers) {
  const WrongAnswer& first = *answers.front();
  Words names;
  for (const WrongAnswer* wrong : answers)
    names.push_back(wrong->check->variable +
                    (wrong->check->question.empty() || wrong->check->question.size() > longest_question
                         ? ""
                         : " (" + wrong->check->question + ")"));
  const bool said_yes = first.check->answer;
  Finding finding{.code = said_yes ? "false-positive" : "false-negative",
                  .message = std::string("CMake answered ") + (said_yes ? "yes" : "no") + " for " + listing(names) +
                             ", and the true answer is " + (said_yes ? "no. " : "yes. ") + cause_in_words(first),
                  .culprits = first.culprits,
                  .evidence = first.evidence.empty() ? first.reason : first.evidence,
                  .reproduce = first.reproduce};
  offer_fix(answers, finding);
  return finding;
}

} // namespace

Findings wrong_answer_findings(const std::vector<WrongAnswer>& answers) {
  std::vector<SameCause> causes;
  for (const WrongAnswer& wrong : answers) {
    const auto same = std::find_if(causes.begin(), causes.end(),
                                   [&](const SameCause& cause) { return share_a_cause(*cause.front(), wrong); });
    (same == causes.end() ? causes.emplace_back() : *same).push_back(&wrong);
  }
  // What the user's own flags caused comes first.
  std::stable_partition(causes.begin(), causes.end(),
                        [](const SameCause& cause) { return !cause.front()->culprits.empty(); });
  Findings findings;
  for (const SameCause& cause : causes)
    findings.push_back(finding_about(cause));
  return findings;
}

} // namespace buildprobe
