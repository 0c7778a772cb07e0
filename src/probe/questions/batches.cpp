#include "probe/questions/batches.hpp"

#include "exec/parallel.hpp"
#include "probe/libraries/static_libraries.hpp"
#include "probe/questions/declaration_source.hpp"
#include "probe/questions/declarations.hpp"
#include "probe/questions/extension_questions.hpp"
#include "probe/questions/extension_source.hpp"
#include "probe/questions/flag_questions.hpp"
#include "probe/questions/header_questions.hpp"
#include "probe/questions/hints.hpp"
#include "probe/questions/package_question.hpp"
#include "probe/questions/program_question.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// Larger batches gain little, and would leave cores idle.
constexpr std::size_t largest_batch = 256;

/// How a question is answered. Those with equal keys are given to `answer` together.
struct Route {
  std::string key;
  Results (*answer)(const ProbeContext&, const Questions&) = nullptr;
  /// In hundredths of a second, roughly: for a compile and a link, and for each question in them.
  int fixed_cost = 3, cost_each = 1;
};

Results answer_packages(const ProbeContext& context, const Questions& questions) {
  return {{questions[0].text, answer_package(context, questions[0])}};
}

Results answer_programs(const ProbeContext& context, const Questions& questions) {
  return {{questions[0].text, answer_program(context, questions[0])}};
}

/// For the kinds that include headers. Code that relies on a yes needs the question's definitions too.
template <Results (*Answer)(const ProbeContext&, const Questions&)>
Results with_hints(const ProbeContext& context, const Questions& questions) {
  Results results;
  parallel_for(expects_hints(questions) ? 2 : 1, context.invoker.settings().jobs, [&](std::size_t part) {
    if (part == 0)
      results = Answer(context, questions);
    else
      start_on_hints(context);
  });
  for (const Question& question : questions)
    if (Result& result = results.at(question.text); result.builds == Builds::yes)
      result.definitions = question.definitions;
  add_hints(context, questions, results);
  return results;
}

/// For all that `answer_declarations` takes.
Results answer_and_examine(const ProbeContext& context, const Questions& questions) {
  Results results = with_hints<answer_declarations>(context, questions);
  for (const Question& question : questions)
    if (is_answered_by_link(question))
      examine_library_answer(context, question, results.at(question.text));
  return results;
}

/// One member of an archive, once pulled in, can provide what another member needs.
bool links_own_libraries(const ProbeContext& context, const Questions& questions) {
  const auto found = context.toolchain.compilers.find(Language::c);
  if (found == context.toolchain.compilers.end())
    return false;
  const Compiler& compiler = found->second;
  const BaseFlags flags = base_flags(Purpose::declaration, compiler, context.toolchain);
  if (has_role(concat(flags.compile, flags.link), FlagRole::library))
    return true;
  const auto needs_link = [](const Question& question) {
    return question.kind == CheckKind::function || question.kind == CheckKind::symbol;
  };
  return context.can_link() && std::count_if(questions.begin(), questions.end(), needs_link) > 1 &&
         context.invoker.adds_libraries(compiler, {flags.compile, flags.link});
}

class Router {
public:
  Router(const ProbeContext& context, const Questions& questions)
      : context_(context), shares_links_(!links_own_libraries(context, questions)) {
    for (const Question& question : questions)
      if (context.invoker.settings().batch && shares_its_header(question))
        parsed_anyway_.insert(preamble(question));
  }

  Route route(const Question& question) const {
    const bool is_c_header = question.kind == CheckKind::header && question.language == Language::c;
    if (shares_its_header(question) || (is_c_header && parsed_anyway_.contains(preamble(question))))
      return {"declarations", answer_and_examine};
    switch (question.kind) {
    case CheckKind::compiler_flag:
    case CheckKind::linker_flag: return {flag_batch_key(context_, question), answer_flags};
    // Cheapest, so that they come last: they divide most finely, and so fill the gaps at the end.
    case CheckKind::header:
      return {is_c_header ? "headers" : "C++ headers", with_hints<answer_headers>, 1, is_c_header ? 0 : 10};
    case CheckKind::builtin: return {"builtins", answer_extensions, 3, 3};
    case CheckKind::attribute: return {needs_own_source(question) ? question.text : "attributes", answer_extensions};
    case CheckKind::program: return {question.text, answer_programs};
    // With the symbols, since a function that is absent is the control of their link.
    case CheckKind::function: return {shares_links_ ? "declarations" : question.text, answer_and_examine};
    case CheckKind::package: return {question.text, answer_packages};
    default: return {question.text, answer_and_examine};
    }
  }

private:
  bool shares_its_header(const Question& question) const {
    // The size of a pointer to an unknown tag would declare that tag for the questions after it.
    if (question.kind == CheckKind::type_size && names_a_tag(question.subject) && contains(question.subject, "*"))
      return false;
    return (is_answered_by_compile(question) && question.kind != CheckKind::header) ||
           question.kind == CheckKind::type_size || (question.kind == CheckKind::symbol && shares_links_);
  }

  const ProbeContext& context_;
  bool shares_links_;
  std::set<std::string> parsed_anyway_; ///< The preambles of other questions, which answers header: for free.
};

} // namespace

std::vector<QuestionBatch> plan_batches(const ProbeContext& context, const Questions& questions) {
  const Router router(context, questions);
  const std::size_t largest = context.invoker.settings().batch ? largest_batch : 1;
  std::vector<QuestionBatch> batches;
  std::map<std::string, std::size_t> open_batches;
  for (const Question& question : questions) {
    const Route route = router.route(question);
    const auto open = open_batches.find(route.key);
    if (open == open_batches.end() || batches[open->second].questions.size() == largest) {
      open_batches[route.key] = batches.size();
      batches.push_back({{}, route.answer, route.fixed_cost});
    }
    QuestionBatch& batch = batches[open_batches[route.key]];
    batch.questions.push_back(question);
    batch.cost += route.cost_each;
  }
  return batches;
}

} // namespace buildprobe
