#include "resolve/verdict.hpp"

#include "base/format.hpp"
#include "model/names.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

const Result& result_for(const std::string& question, const Results& results) {
  static const Result unasked{.reason = "it was not probed"};
  const auto found = results.find(question);
  if (found == results.end())
    return unasked;
  return found->second;
}

/// Follows failed needs to the deepest one, and gives its reason after a colon; "" if there is no reason.
std::string root_reason(const Result& result, const Results& results) {
  const Result* blamed = &result;
  std::string through;
  while (blamed->cause == Cause::needs_failed) {
    const auto need = std::find_if(blamed->needs.begin(), blamed->needs.end(), [&](const std::string& name) {
      return results.contains(name) && !results.at(name).usable();
    });
    if (need == blamed->needs.end())
      break;
    through = format_text("it needs {}: ", *need);
    blamed = &results.at(*need);
  }
  const std::string& words = blamed->reason.empty() ? name_of(blamed->cause) : blamed->reason;
  if (words.empty())
    return "";
  return format_text(": {}{}", through, words);
}

} // namespace

Verdict verdict_of(Truth truth, const std::string& reason) { return {truth, {reason}, reason}; }

Verdict judge_usable(const std::string& question, const Results& results) {
  const Result& result = result_for(question, results);
  const auto blame = [&](Truth truth, const char* words) {
    return verdict_of(truth, format_text("{} {}{}", question, words, root_reason(result, results)));
  };
  if (result.builds == Builds::no && result.cause == Cause::other_architecture)
    return blame(Truth::no, "does not apply");
  if (result.builds == Builds::no)
    return blame(Truth::no, "does not build");
  if (result.runs == Runs::wrong)
    return blame(Truth::no, "runs wrong");
  if (result.has_error())
    return blame(Truth::unknown, "ended in an error");
  if (result.builds == Builds::unknown)
    return blame(Truth::unknown, "could not be built here");
  if (result.runs == Runs::yes)
    return verdict_of(Truth::yes, question + " builds and runs right");
  return verdict_of(Truth::yes, question + " builds");
}

Verdict judge_runs_here(const std::string& question, const Results& results) {
  if (Verdict usable = judge_usable(question, results); usable.truth != Truth::yes)
    return usable;
  const Result& result = result_for(question, results);
  const Words parts = concat(result.instruction_sets, {question});
  for (const std::string& part : parts) {
    if (result_for(part, results).runs != Runs::no)
      continue;
    if (has_word(result.instruction_sets, part))
      return verdict_of(Truth::no, "this CPU lacks " + part);
    return verdict_of(Truth::no, format_text("this machine cannot run {}{}", part, root_reason(result, results)));
  }
  for (const std::string& part : parts)
    if (const Result& tried = result_for(part, results); tried.runs == Runs::unknown)
      return verdict_of(Truth::unknown, format_text("{} could not be run{}", part, root_reason(tried, results)));
  return judge_usable(question, results);
}

} // namespace buildprobe
