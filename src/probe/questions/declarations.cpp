// A batch shares one header and nothing else. A "yes" comes from a compile and link of the batch that succeeded. A "no"
// is taken from a failed batch only where the message can have no other cause ("x undeclared", "undefined reference to
// x"); in every other case the batch is split, down to the question alone.
#include "probe/questions/declarations.hpp"

#include "probe/questions/declaration_source.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

const std::string& symbol_of(const Question& question) {
  return question.kind == QuestionKind::library ? question.detail : question.subject;
}

Result undeclared(const Question& question, const Step& step) {
  const std::string where = question.detail.empty() ? "" : " by " + question.detail;
  return no_because(
      Cause::missing_symbol,
      question.subject + " is not " + (question.kind == QuestionKind::size ? "defined" : "declared") + where, {step});
}

class DeclarationBatch {
public:
  explicit DeclarationBatch(const ProbeContext& context)
      : context_(context), compiler_(context.compiler(Language::c)),
        flags_(base_flags(Purpose::declaration, compiler_, context.toolchain)) {}

  void answer(const Questions& questions) {
    if (questions.empty())
      return;
    const auto is_header = [](const Question& question) { return question.kind == QuestionKind::header; };
    const Depth depth = std::all_of(questions.begin(), questions.end(), is_header) ? Depth::syntax : Depth::object;
    const Built compiled =
        context_.workbench.compile(compiler_, {depth, flags_.compile, declaration_source(questions)});
    if (compiled.ok())
      link(questions, compiled);
    else
      blame_compile(questions, compiled);
  }

  Results results;

private:
  void halve(const Questions& questions) {
    const auto middle = questions.begin() + static_cast<std::ptrdiff_t>(questions.size() / 2);
    answer({questions.begin(), middle});
    answer({middle, questions.end()});
  }

  void fail_alone(const Question& question, const Built& compiled) {
    Result& result = results[question.text] = failure_of(compiled);
    if (compiled.broke() || first_error_in(compiled.step.output, 0).empty())
      return;
    result.cause = Cause::missing_symbol;
    if (question.kind != QuestionKind::symbol)
      return;
    const Built constant =
        context_.workbench.compile(compiler_, {Depth::syntax, flags_.compile, constant_source(question)});
    if (constant.status != Built::Status::failed)
      result = constant.ok() ? yes_because({constant.step}) : failure_of(constant);
  }

  void blame_compile(const Questions& questions, const Built& compiled) {
    if (!compiled.broke() && classify_failure(compiled.step.output, Stage::compile) == Cause::missing_header) {
      for (const Question& question : questions)
        results[question.text] = failure_of(compiled);
      return;
    }
    // Errors in the header itself cast doubt on all that follow.
    const bool tells_apart = !compiled.broke() && contains(decisive_line(compiled.step.output), "buildprobe_question_");
    Questions rest;
    Questions suspects;
    for (std::size_t index = 0; index < questions.size(); ++index) {
      const std::string_view error = tells_apart ? first_error_in(compiled.step.output, index) : "";
      const std::string_view message = error.substr(std::min(error.find("error"), error.size()));
      if (contains_any(message, {"undeclared", "incomplete type"}) && !contains(message, "buildprobe_"))
        results[questions[index].text] = undeclared(questions[index], compiled.step);
      else
        (error.empty() ? rest : suspects).push_back(questions[index]);
    }
    if (questions.size() == 1) {
      if (!rest.empty() || !suspects.empty())
        fail_alone(questions[0], compiled);
    } else if (rest.size() < questions.size()) {
      for (const Question& suspect : suspects)
        answer({suspect});
      answer(rest);
    } else {
      halve(questions);
    }
  }

  /// Answers what the object alone tells. Returns the questions that are left for the link.
  Questions read_marks(const Questions& questions, const Built& compiled) {
    Questions unlinked;
    for (std::size_t index = 0; index < questions.size(); ++index) {
      const Question& question = questions[index];
      Result result = yes_because({compiled.step});
      const bool has_mark = question.kind != QuestionKind::header && !symbol_of(question).empty();
      const Mark mark = has_mark ? read_mark(*compiled.artifact.bytes, index) : Mark{};
      if (mark.kind == Mark::Kind::stub) {
        result = no_because(Cause::missing_symbol,
                            symbol_of(question) + " is a stub of the C library that always fails", {compiled.step});
      } else if (mark.kind == Mark::Kind::size) {
        result.value = mark.size;
        result.value_is_number = true;
      } else if (mark.kind == Mark::Kind::reference || question.kind == QuestionKind::library) {
        result = unknown_without_link({compiled.step});
        unlinked.push_back(question);
      } else if (has_mark && mark.kind == Mark::Kind::absent) {
        result =
            no_because(Cause::none, "the answer cannot be read from this compiler's object files", {compiled.step});
        result.builds = Builds::unknown;
      }
      results[question.text] = result;
    }
    return unlinked;
  }

  void link(const Questions& questions, const Built& compiled) {
    const Questions unlinked = read_marks(questions, compiled);
    if (unlinked.empty() || !context_.can_link())
      return;
    const Words libraries = unlinked[0].kind == QuestionKind::library ? Words{unlinked[0].subject} : Words{};
    const Built linked =
        context_.workbench.link(compiler_, {flags_.compile, flags_.link, libraries, {compiled.artifact}});
    const Target& target = compiler_.target;
    const bool underscore = is_one_of(target.os, {"macos", "ios"}) || (target.os == "windows" && target.arch == "x86");
    const Words undefined = linked.broke() ? Words{} : undefined_symbols(linked.step.output, underscore);
    Questions rest;
    for (const Question& question : unlinked) {
      Result& result = results[question.text];
      const std::string& symbol = symbol_of(question);
      if (linked.ok() && !contains(linked.step.output, " " + symbol + " is not implemented and will always fail")) {
        result = yes_because({compiled.step, linked.step});
        result.libraries = libraries;
      } else if (linked.ok() || has_word(undefined, symbol)) {
        result = no_because(Cause::missing_symbol, "nothing that is linked provides " + symbol,
                            {compiled.step, linked.step});
      } else if (unlinked.size() == 1) {
        result = failure_of(linked);
      } else {
        rest.push_back(question);
      }
    }
    if (rest.size() == unlinked.size())
      halve(rest);
    else
      answer(rest);
  }

  const ProbeContext& context_;
  const Compiler& compiler_;
  BaseFlags flags_;
};

} // namespace

std::string declaration_batch_key(const ProbeContext& context, const Question& question) {
  // One member of an archive, once pulled in, can provide what another member needs.
  const bool links = question.kind == QuestionKind::function || question.kind == QuestionKind::symbol;
  const Compiler& compiler = context.compiler(Language::c);
  if (question.kind == QuestionKind::library ||
      (links &&
       has_role(expand_response_files(concat(compiler.user_flags(), compiler.link_flags), context.toolchain.folder),
                FlagRole::library)))
    return question.text;
  if (question.kind == QuestionKind::function)
    return "functions";
  return "<" + (question.kind == QuestionKind::header ? question.subject : question.detail) + ">";
}

Results answer_declarations(const ProbeContext& context, const Questions& questions) {
  DeclarationBatch batch(context);
  batch.answer(questions);
  return std::move(batch.results);
}

} // namespace buildprobe
