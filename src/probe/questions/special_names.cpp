#include "probe/questions/special_names.hpp"

#include "base/format.hpp"
#include "checks/source_form.hpp"
#include "probe/questions/declaration_answers.hpp"
#include "probe/questions/declaration_source.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

/// A "yes" if the source compiles, an error if the compiler broke, and otherwise nothing.
std::optional<Result> answer_by_compile(const ProbeContext& context, const Words& flags, const Question& question,
                                        const std::string& source) {
  const ToolResult compiled =
      context.invoker.compile(context.compiler(question.language), {Depth::object, flags, source});
  if (compiled.ok())
    return yes_because({compiled.step});
  return compiled.broke() ? std::optional(failure_of(compiled)) : std::nullopt;
}

bool is_a_type(const ProbeContext& context, const Words& flags, Question question) {
  question.kind = CheckKind::type;
  const std::optional<Result> answer = answer_by_compile(context, flags, question, declaration_source({question}));
  return answer && answer->builds == Builds::yes;
}

} // namespace

std::optional<Result> answer_without_address(const ProbeContext& context, const Words& flags, const Question& question,
                                             const Step& failed) {
  for (const std::string& source : {constant_source(question), intrinsic_source(question)})
    if (std::optional<Result> answer = answer_by_compile(context, flags, question, source))
      return answer;
  const std::string_view error = first_error_in(failed.output, file_name_of(0));
  const bool needs_link = question.kind == CheckKind::symbol;
  if (says_name_is_builtin(error) || (says_name_is_overloaded(error) && !needs_link))
    return yes_because({failed});
  if (says_name_is_overloaded(error))
    return unknown_because(
        format_text(
            "{0} is overloaded, so only a call can show that it links; decl:{0}@{1} asks whether it is declared",
            question.subject, question.detail),
        {failed});
  if (needs_link && is_a_type(context, flags, question))
    return names_a_type(question, failed);
  return std::nullopt;
}

std::optional<Result> answer_if_intrinsic(const ProbeContext& context, const Words& flags, const Question& question) {
  if (std::optional<Result> answer = answer_by_compile(context, flags, question, intrinsic_source(question)))
    return answer;
  // GCC's arm_sve.h names nothing, but holds a pragma that makes the compiler declare its own functions.
  // Text that was cut short lacks every name, so it must be seen to its end.
  constexpr const char* end_mark = "buildprobe_end";
  const ToolResult text = context.invoker.compile(context.compiler(question.language),
                                                  {Depth::preprocess, flags, preamble(question) + end_mark + "\n"});
  if (text.ok() && mentions(text.printed, end_mark) && contains(text.printed, "#pragma") &&
      !mentions(text.printed, question.subject))
    return yes_because({text.step});
  return text.broke() ? std::optional(failure_of(text)) : std::nullopt;
}

} // namespace buildprobe
