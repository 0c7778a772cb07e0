// No two headers may share a translation unit, since one could supply what the other lacks. What can be shared is the
// search for those that are absent, and the start of GCC's driver.
#include "probe/questions/header_questions.hpp"

#include "checks/header_search.hpp"
#include "exec/parallel.hpp"
#include "probe/questions/declaration_source.hpp"

namespace buildprobe {
namespace {

constexpr std::size_t fewest_worth_a_search = 4;
constexpr std::size_t sources_per_driver = 6;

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
  const auto absent = find_absent_headers(context.invoker, context.compiler(Language::c), flags, headers);
  Questions present;
  for (const Question& question : questions)
    if (absent.contains(question.subject))
      results[question.text] = absent_header(question.subject, absent.at(question.subject));
    else
      present.push_back(question);
  return present;
}

/// GCC goes on to the next source after one that fails, and names a source before the first error in it.
bool blames_only_others(const std::string& output, std::size_t source) {
  const std::string name = (source == 0 ? "" : std::to_string(source)) + "probe.c:";
  const std::string lines = "\n" + output;
  return contains(output, "probe.c:") &&
         !contains_any(lines, {"\n" + name, " " + name, "\ncc1", "gcc: ", "<command-line>"});
}

} // namespace

Result header_failure(const std::string& header, const ToolResult& compiled) {
  const Result result = failure_of(compiled);
  const bool is_itself = result.reason.starts_with(header + ":") || contains(result.reason, "'" + header + "'");
  return result.cause == Cause::missing_header && is_itself ? absent_header(header, compiled.step) : result;
}

Results answer_headers(const ProbeContext& context, const Questions& questions) {
  const Compiler& compiler = context.compiler(Language::c);
  const Words flags = base_flags(Purpose::declaration, compiler, context.toolchain).compile;
  Results results;
  const Questions present = without_absent(context, flags, questions, results);
  std::vector<Result> answers(present.size());
  // Clang compiles one source in its own process, and more than one in a process each.
  const std::size_t share = compiler.id == "gcc" && compiler.launcher.empty() ? sources_per_driver : 1;
  parallel_for((present.size() + share - 1) / share, context.invoker.settings().jobs, [&](std::size_t part) {
    const std::size_t first = part * share;
    const std::size_t end = std::min(first + share, present.size());
    CompileJob job{Depth::syntax, flags, declaration_source({present[first]})};
    for (std::size_t index = first + 1; index < end; ++index)
      job.more_code.push_back(declaration_source({present[index]}));
    const ToolResult together = context.invoker.compile(compiler, job);
    for (std::size_t index = first; index < end; ++index) {
      job = {Depth::syntax, flags, declaration_source({present[index]})};
      const bool passed = together.ok() || (end - first > 1 && !together.broke() &&
                                            blames_only_others(together.step.output, index - first));
      ToolResult built = passed ? together : context.invoker.compile(compiler, job);
      built.step.source = job.code;
      answers[index] = passed || built.ok() ? yes_because({built.step}) : header_failure(present[index].subject, built);
    }
  });
  for (std::size_t index = 0; index < present.size(); ++index)
    results[present[index].text] = std::move(answers[index]);
  return results;
}

} // namespace buildprobe
