// No two headers may share a translation unit, since one could supply what the other lacks. What can be shared is the
// search for those that are absent, and the start of GCC's driver.
#include "probe/questions/header_questions.hpp"

#include "checks/header_search.hpp"
#include "exec/parallel.hpp"
#include "probe/controls.hpp"
#include "probe/questions/declaration_source.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The search is one more run of the preprocessor, which pays once it is likely to spare a compile.
constexpr std::size_t fewest_worth_a_search = 4;

Result absent_header(const std::string& header, const Step& step) {
  return no_because(Cause::missing_header, "cannot find " + header, {step});
}

/// Answers the questions whose header is absent, and returns the others.
Questions without_absent(const ProbeContext& context, const Words& flags, const Questions& questions,
                         Results& results) {
  if (questions.size() < fewest_worth_a_search)
    return questions;
  Words headers;
  for (const Question& question : questions)
    headers.push_back(question.subject);
  const auto absent =
      find_absent_headers(context.invoker, context.compiler(questions.front().language), flags, headers);
  Questions present;
  for (const Question& question : questions)
    if (question.headers.size() == 1 && absent.contains(question.subject))
      results[question.text] = absent_header(question.subject, absent.at(question.subject));
    else
      present.push_back(question);
  return present;
}

/// Several sources for one run of the driver, each with one header.
class HeaderBatch final : public Batch {
public:
  HeaderBatch(const Compiler& compiler, const Words& flags, Depth depth, const Questions& questions,
              std::vector<Result>& answers)
      : compiler_(compiler), flags_(flags), depth_(depth), questions_(questions), answers_(answers) {}

  std::optional<Check> combine(const Members& members) override {
    CompileJob job{depth_, flags_, source_of(members.front())};
    for (std::size_t place = 1; place < members.size(); ++place)
      job.more_code.push_back(source_of(members[place]));
    return compile_check(compiler_, job);
  }

  /// Only ever says "yes". A header that fails is compiled again alone, so that its evidence holds no other's errors.
  Blame judge(const Members& members, const BuildResult& result) override {
    const Words sources = source_names(compiler_.language, {.more_code = Words(members.size() - 1)});
    Step step = result.compiled.step;
    Blame blame;
    for (std::size_t place = 0; place < members.size(); ++place) {
      if (!result.ok() && !blames_only_other_sources(step.output, sources, sources[place])) {
        blame.suspects.push_back(members[place]);
        continue;
      }
      step.source = source_of(members[place]);
      answers_[members[place]] = yes_because({step});
      blame.settled.push_back(members[place]);
    }
    return blame;
  }

  void settle_alone(Invoker& invoker, std::size_t member) {
    const ToolResult compiled = build_check(invoker, *combine({member})).compiled;
    answers_[member] = compiled.ok() ? yes_because({compiled.step}) : header_failure(questions_[member], compiled);
  }

private:
  std::string source_of(std::size_t member) const { return declaration_source({questions_[member]}); }

  const Compiler& compiler_;
  const Words& flags_;
  Depth depth_;
  const Questions& questions_;
  std::vector<Result>& answers_; ///< Threads write to different members' places.
};

/// Each takes a third of what is left, up to `largest`, so that the cores finish together.
std::vector<Members> shrinking_parts(std::size_t count, std::size_t largest) {
  std::vector<Members> parts;
  for (std::size_t member = 0; member < count;) {
    const std::size_t end = member + std::min(largest, (count - member + 2) / 3);
    for (parts.emplace_back(); member < end; ++member)
      parts.back().push_back(member);
  }
  return parts;
}

std::vector<Result> compile_each(const ProbeContext& context, const Words& flags, Depth depth,
                                 const Questions& questions) {
  std::vector<Result> answers(questions.size());
  if (questions.empty())
    return answers;
  const Compiler& compiler = context.compiler(questions.front().language);
  // A launcher can neither cache nor distribute a command with several sources, and one command makes one object.
  const std::size_t share =
      compiler.launcher.empty() && depth == Depth::syntax ? info_of(compiler).sources_per_command : 1;
  constexpr std::size_t enough_parts = 16; // To keep the cores of most machines busy.
  const std::vector<Members> parts =
      shrinking_parts(questions.size(), share > 1 ? std::max(share, questions.size() / enough_parts) : 1);
  HeaderBatch batch(compiler, flags, depth, questions, answers);
  // Most often all of them compile, and then need this control. Among many, a core is free for it before the end.
  const bool starts_on_control = questions.size() >= fewest_worth_a_search;
  parallel_for(parts.size() + (starts_on_control ? 1 : 0), context.invoker.settings().jobs, [&](std::size_t part) {
    if (part == parts.size()) {
      build_check(context.invoker, compile_control(compiler, flags, depth).made_up);
      return;
    }
    for (const std::size_t member : settle_together(context.invoker, batch, parts[part], {.halves = false}))
      batch.settle_alone(context.invoker, member);
  });
  return answers;
}

} // namespace

Result header_failure(const Question& question, const ToolResult& compiled) {
  Result result = failure_of(compiled);
  for (const std::string& header : question.headers)
    if (result.cause == Cause::missing_header && names_missing_header(result.reason, header))
      return absent_header(header, compiled.step);
  return result;
}

Results answer_headers(const ProbeContext& context, const Questions& questions) {
  const Compiler& compiler = context.compiler(questions.front().language);
  const Words flags = base_flags(Purpose::declaration, compiler, context.toolchain).compile;
  Results results;
  const Questions present = without_absent(context, flags, questions, results);

  // A syntax check is quickest, and a full compile is the stronger way where that cannot be trusted.
  std::vector<Result> answers;
  for (const Depth depth : {Depth::syntax, Depth::object}) {
    answers = compile_each(context, flags, depth, present);
    Outcomes seen;
    for (const Result& answer : answers)
      seen.add({.passed = answer.builds == Builds::yes, .failed = answer.builds == Builds::no});
    // A wrapper that does not know the syntax check may refuse it in any words, which reads as a crash. But beside a
    // pass, a crash does not show that broken code would be refused.
    const auto crashed = [](const Result& answer) { return answer.cause == Cause::compiler_crash; };
    if (depth == Depth::syntax && !seen.passed && std::any_of(answers.begin(), answers.end(), crashed))
      seen.failed = true;
    const std::optional<Result> doubt = distrust(context, compile_control(compiler, flags, depth), seen);
    if (!doubt)
      break;
    answers.assign(present.size(), *doubt);
  }
  for (std::size_t member = 0; member < present.size(); ++member)
    results[present[member].text] = std::move(answers[member]);
  return results;
}

} // namespace buildprobe
