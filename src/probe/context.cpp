#include "probe/context.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "probe/sanity.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view macro_is_missing = "the flags did not enable ";

} // namespace

Questions questions_at(const Questions& questions, const Members& members) {
  Questions chosen;
  chosen.reserve(members.size());
  for (const std::size_t member : members)
    chosen.push_back(questions[member]);
  return chosen;
}

Result yes_because(std::vector<Step> evidence) {
  Result result;
  result.builds = Builds::yes;
  result.evidence = std::move(evidence);
  return result;
}

Result no_because(Cause cause, std::string reason, std::vector<Step> evidence) {
  Result result = yes_because(std::move(evidence));
  result.builds = Builds::no;
  result.cause = cause;
  result.reason = std::move(reason);
  return result;
}

const char* tool_of(const Step& step) { return step.stage == Stage::link ? "linker" : "compiler"; }

Result failure_of(const ToolResult& built) {
  const Step& step = built.step;
  const std::string words = decisive_words(step.output);
  if (!built.broke()) {
    if (const std::optional<std::string> missing = error_directive(step.output, macro_is_missing))
      return no_because(Cause::ignored_flag, *missing, {step});
    return no_because(classify_failure(step.output, step.stage), words, {step});
  }
  Result result = no_because(Cause::timeout, format_text("the {} did not finish in time", tool_of(step)), {step});
  result.builds = Builds::error;
  if (built.status == ToolResult::Status::crashed) {
    result.cause = Cause::compiler_crash;
    result.reason = format_text("the {} broke down ({})", tool_of(step), step.end);
    if (!words.empty())
      result.reason += ": " + words;
  }
  return result;
}

Result unknown_because(std::string reason, std::vector<Step> evidence) {
  Result result = no_because(Cause::none, std::move(reason), std::move(evidence));
  result.builds = Builds::unknown;
  return result;
}

Result missing_compiler(const ProbeContext& context, Language language) {
  const LanguageInfo& row = info_of(language);
  if (const Words& given = context.toolchain.request.*row.command; !given.empty())
    return no_because(Cause::missing_tool, format_text("cannot find '{}'", given.front()));
  std::string sought = join(row.usual_compilers, " or ");
  if (const Target& target = context.toolchain.target; row.on_request)
    sought = format_text("a {} compiler for {} {} ({})", row.title, target.arch, target.os, sought);
  return no_because(Cause::missing_tool,
                    format_text("cannot find {} on PATH, and {} is not set", sought, row.compiler_variable));
}

Result unknown_without_link(std::vector<Step> evidence) {
  return unknown_because("only a link could tell, and --compile-only forbids it", std::move(evidence));
}

std::string require_any_macro(const Words& macros) {
  if (macros.empty())
    return {};
  return format_text("\n#if !({})\n#error {}{}\n#endif\n", macro_condition(join(macros, " or ")), macro_is_missing,
                     macros.front());
}

Words new_complaints(const ProbeContext& context, const Compiler& compiler, const BaseFlags& base, const Step& step) {
  Words complaints = flag_complaints(step.output);
  if (complaints.empty())
    return complaints;
  const bool compile_only = step.stage != Stage::link;
  const Words known =
      flag_complaints(build_control(context.invoker, with_base_flags(compiler, base), compile_only).step.output);
  std::erase_if(complaints, [&](const std::string& line) { return has_word(known, line); });
  return complaints;
}

Result ignored_flag(const std::string& complaint, const Step& step) {
  return no_because(cause_of_complaint(complaint), complaint, {step});
}

} // namespace buildprobe
