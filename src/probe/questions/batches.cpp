#include "probe/questions/batches.hpp"

#include "probe/questions/declarations.hpp"
#include "probe/questions/flag_questions.hpp"
#include "probe/questions/header_questions.hpp"
#include "probe/questions/package_question.hpp"
#include "toolchain/flags.hpp"

#include <set>

namespace buildprobe {
namespace {

/// Larger batches gain little, and would leave cores idle.
constexpr std::size_t largest_batch = 256;

Results answer_packages(const ProbeContext& context, const Questions& questions) {
  return {{questions[0].text, answer_package(context, questions[0])}};
}

/// One member of an archive, once pulled in, can provide what another member needs.
bool links_own_libraries(const ProbeContext& context) {
  const auto compiler = context.toolchain.compilers.find(Language::c);
  return compiler != context.toolchain.compilers.end() &&
         has_role(expand_response_files(concat(compiler->second.user_flags(), compiler->second.link_flags),
                                        context.toolchain.folder),
                  FlagRole::library);
}

} // namespace

std::vector<QuestionBatch> plan_batches(const ProbeContext& context, const Questions& questions) {
  const bool batches_at_all = context.invoker.settings().batch;
  const bool shares_links = !links_own_libraries(context);
  std::set<std::string> parsed_anyway;
  for (const Question& question : questions)
    if (batches_at_all &&
        (question.kind == QuestionKind::size || (question.kind == QuestionKind::symbol && shares_links)))
      parsed_anyway.insert(question.detail);

  std::vector<QuestionBatch> batches;
  std::map<std::string, std::size_t> open_batches;
  for (const Question& question : questions) {
    std::string key = question.text;
    QuestionBatch kind{{}, answer_declarations, 3};
    switch (question.kind) {
    case QuestionKind::flag:
    case QuestionKind::cxxflag:
    case QuestionKind::ldflag:
      key = flag_batch_key(context, question);
      kind.answer = answer_flags;
      break;
    case QuestionKind::header:
      key = parsed_anyway.contains(question.subject) ? "declarations" : "headers";
      kind = key == "headers" ? QuestionBatch{{}, answer_headers, 1} : kind;
      break;
    case QuestionKind::function: key = shares_links ? "functions" : key; break;
    case QuestionKind::symbol: key = shares_links ? "declarations" : key; break;
    case QuestionKind::size: key = "declarations"; break;
    case QuestionKind::package: kind.answer = answer_packages; break;
    default: break;
    }
    const auto open = open_batches.find(key);
    if (!batches_at_all || open == open_batches.end() || batches[open->second].questions.size() == largest_batch) {
      open_batches[key] = batches.size();
      batches.push_back(kind);
    }
    QuestionBatch& batch = batches[open_batches[key]];
    batch.questions.push_back(question);
    // Headers come last: they divide most finely, and so fill the gaps at the end.
    batch.cost += batch.answer == answer_headers ? 0 : 1;
  }
  return batches;
}

} // namespace buildprobe
