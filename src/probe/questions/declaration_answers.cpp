#include "probe/questions/declaration_answers.hpp"

#include "base/format.hpp"
#include "model/question_forms.hpp"
#include "probe/questions/declaration_source.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/sources.hpp"

namespace buildprobe {
namespace {

constexpr const char* stub_reason = " is a stub of the C library that always fails";
constexpr const char* type_reason = " is a type; ask type:";

} // namespace

Step part_about(const Question& question, const Step& step) {
  constexpr std::size_t longest_kept_whole = 2048; // About a screenful.
  Step part{.stage = step.stage, .command = step.command, .end = step.end};
  if (!step.source.empty())
    part.source = declaration_source({question});
  const bool is_short = step.output.size() <= longest_kept_whole;
  const std::string quoted =
      (question.kind == CheckKind::member ? member_name(question).field : symbol_of(question)) + "'";
  for (const std::string_view line : split_lines(step.output))
    if (is_short || (part.output.size() < longest_kept_whole && contains(line, quoted)))
      part.output.append(line).append("\n");
  return part;
}

Result undeclared(const Question& question, const Step& step) {
  const std::string headers = join(question.headers, ", ");
  const bool has_header = !headers.empty();
  const std::string no_header = "without a header; name one after an @";
  std::string reason;
  if (question.kind == CheckKind::member)
    reason = format_text("there is no {} with a member {} {}", member_name(question).type, member_name(question).field,
                         has_header ? "in " + headers : no_header);
  else if (question.kind == CheckKind::type)
    reason = format_text("{} is not defined as a type {}", question.subject, has_header ? "by " + headers : no_header);
  else
    reason =
        format_text("{} is not {} {}", question.subject, question.kind == CheckKind::type_size ? "defined" : "declared",
                    has_header ? "by " + headers : no_header);
  return no_because(Cause::missing_symbol, reason, {part_about(question, step)});
}

Result names_a_type(const Question& question, const Step& step) {
  return no_because(Cause::missing_symbol, format_text("{0}{1}{0}@{2}", question.subject, type_reason, question.detail),
                    {step});
}

bool found_declaration(const Result& result) { return contains_any(result.reason, {stub_reason, type_reason}); }

bool proves_undeclared(const Question& question, std::string_view error) {
  // What the lines for a type draw from a tag that is not declared, and from a qualifier alone.
  if (question.kind == CheckKind::type && contains_any(error, {"buildprobe_tag_", "expected identifier"}))
    return true;
  // One of our own names is undeclared only because an earlier line failed.
  if (contains(error, "buildprobe_"))
    return false;
  if (question.kind == CheckKind::member)
    return says_name_is_missing(error) || says_member_is_missing(error);
  return says_undeclared(error);
}

std::optional<Result> answer_in_object(const Question& question, std::size_t place, const ToolResult& compiled) {
  const bool has_mark = !is_answered_by_compile(question) && !symbol_of(question).empty();
  const Mark mark = has_mark ? read_mark(*compiled.artifact.bytes, place) : Mark{};
  if (mark.kind == Mark::Kind::reference || (question.kind == CheckKind::library && mark.kind != Mark::Kind::stub))
    return std::nullopt;
  if (mark.kind == Mark::Kind::undeclared) {
    Result result = undeclared(question, compiled.step);
    result.evidence.back().source = absence_source(question);
    return result;
  }
  std::vector<Step> evidence{part_about(question, compiled.step)};
  if (mark.kind == Mark::Kind::stub)
    return no_because(Cause::missing_symbol, symbol_of(question) + stub_reason, std::move(evidence));
  if (has_mark && mark.kind == Mark::Kind::absent)
    return unknown_because("the answer cannot be read from this compiler's object files", std::move(evidence));
  Result result = yes_because(std::move(evidence));
  if (mark.kind == Mark::Kind::size) {
    result.value = mark.text;
    result.value_is_number = true;
  }
  return result;
}

} // namespace buildprobe
