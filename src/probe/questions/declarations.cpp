// A batch shares one header and nothing else. A "yes" comes from a compile and link of the batch that succeeded. A "no"
// is taken from a failed batch only where the message can have no other cause ("x undeclared", "undefined reference to
// x"); in every other case the batch is split, down to the question alone.
#include "probe/questions/declarations.hpp"

#include "base/elf.hpp"
#include "exec/parallel.hpp"
#include "probe/questions/declaration_source.hpp"
#include "probe/questions/header_questions.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* stub_warning = " is not implemented and will always fail";

/// An object, and the questions that wait for its link.
struct Unlinked {
  Questions questions;
  ToolResult compiled;
};

const std::string& header_of(const Question& question) {
  return question.kind == QuestionKind::header ? question.subject : question.detail;
}

const std::string& symbol_of(const Question& question) {
  return question.kind == QuestionKind::library ? question.detail : question.subject;
}

/// The part of a batch's step that concerns one question. Whole copies would grow with the square of the batch.
Step part_about(const Question& question, const Step& step) {
  constexpr std::size_t longest_kept_whole = 2048;
  Step part{step.stage, step.command, step.source.empty() ? "" : declaration_source({question}), "", step.end};
  const bool is_short = step.output.size() <= longest_kept_whole;
  for (const std::string_view line : split_lines(step.output))
    if (is_short || (part.output.size() < longest_kept_whole && contains(line, symbol_of(question) + "'")))
      part.output.append(line).append("\n");
  return part;
}

Result undeclared(const Question& question, const Step& step) {
  const std::string where =
      question.detail.empty() ? " without a header; name one after an @" : " by " + question.detail;
  return no_because(Cause::missing_symbol,
                    question.subject + " is not " + (question.kind == QuestionKind::size ? "defined" : "declared") +
                        where,
                    {part_about(question, step)});
}

class DeclarationBatch {
public:
  explicit DeclarationBatch(const ProbeContext& context)
      : context_(context), compiler_(context.compiler(Language::c)),
        flags_(base_flags(Purpose::declaration, compiler_, context.toolchain)) {}

  /// Answers what a compile can. The rest is left in `unlinked`.
  void compile(const Questions& questions) {
    if (questions.empty())
      return;
    const auto is_header = [](const Question& question) { return question.kind == QuestionKind::header; };
    const Depth depth = std::all_of(questions.begin(), questions.end(), is_header) ? Depth::syntax : Depth::object;
    const ToolResult compiled =
        context_.invoker.compile(compiler_, {depth, flags_.compile, declaration_source(questions)});
    if (compiled.ok())
      read_marks(questions, compiled);
    else
      blame_compile(questions, compiled);
  }

  void link_all() {
    while (!unlinked.empty()) {
      const Unlinked next = std::move(unlinked.back());
      unlinked.pop_back();
      link(next.questions, next.compiled);
    }
  }

  Results results;
  std::vector<Unlinked> unlinked;

private:
  void halve(const Questions& questions) {
    const auto middle = questions.begin() + static_cast<std::ptrdiff_t>(questions.size() / 2);
    compile({questions.begin(), middle});
    compile({middle, questions.end()});
  }

  void fail_alone(const Question& question, const ToolResult& compiled) {
    Result& result = results[question.text] = failure_of(compiled);
    if (compiled.broke() || first_error_in(compiled.step.output, 0).empty())
      return;
    result.cause = Cause::missing_symbol;
    if (question.kind != QuestionKind::symbol)
      return;
    const ToolResult constant =
        context_.invoker.compile(compiler_, {Depth::syntax, flags_.compile, constant_source(question)});
    if (constant.status != ToolResult::Status::failed)
      result = constant.ok() ? yes_because({constant.step}) : failure_of(constant);
  }

  void blame_compile(const Questions& questions, const ToolResult& compiled) {
    if (!compiled.broke() && classify_failure(compiled.step.output, Stage::compile) == Cause::missing_header) {
      for (const Question& question : questions)
        results[question.text] = header_failure(header_of(question), compiled);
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
        compile({suspect});
      compile(rest);
    } else {
      halve(questions);
    }
  }

  void read_marks(const Questions& questions, const ToolResult& compiled) {
    Questions referring;
    for (std::size_t index = 0; index < questions.size(); ++index) {
      const Question& question = questions[index];
      Result result = yes_because({part_about(question, compiled.step)});
      const bool has_mark = question.kind != QuestionKind::header && !symbol_of(question).empty();
      const Mark mark = has_mark ? read_mark(*compiled.artifact.bytes, index) : Mark{};
      if (mark.kind == Mark::Kind::stub) {
        result =
            no_because(Cause::missing_symbol, symbol_of(question) + " is a stub of the C library that always fails",
                       {part_about(question, compiled.step)});
      } else if (mark.kind == Mark::Kind::size) {
        result.value = mark.size;
        result.value_is_number = true;
      } else if (mark.kind == Mark::Kind::reference || question.kind == QuestionKind::library) {
        result = unknown_without_link({part_about(question, compiled.step)});
        referring.push_back(question);
      } else if (has_mark && mark.kind == Mark::Kind::absent) {
        result = no_because(Cause::none, "the answer cannot be read from this compiler's object files",
                            {part_about(question, compiled.step)});
        result.builds = Builds::unknown;
      }
      results[question.text] = result;
    }
    if (!referring.empty() && context_.can_link())
      unlinked.push_back({referring, compiled});
  }

  void link(const Questions& questions, const ToolResult& compiled) {
    const Words libraries = questions[0].kind == QuestionKind::library ? Words{questions[0].subject} : Words{};
    const ToolResult linked =
        context_.invoker.link(compiler_, {flags_.compile, flags_.link, libraries, {compiled.artifact}});
    const Target& target = compiler_.target;
    const bool underscore = is_one_of(target.os, {"macos", "ios"}) || (target.os == "windows" && target.arch == "x86");
    const Words undefined = linked.broke() ? Words{} : undefined_symbols(linked.step.output, underscore);
    Questions rest;
    for (const Question& question : questions) {
      Result& result = results[question.text];
      const std::string& symbol = symbol_of(question);
      if (linked.ok() && !contains(linked.step.output, " " + symbol + stub_warning)) {
        result = yes_because({part_about(question, compiled.step), part_about(question, linked.step)});
        result.libraries = libraries;
      } else if (linked.ok() || has_word(undefined, symbol)) {
        result = no_because(Cause::missing_symbol, "nothing that is linked provides " + symbol,
                            {part_about(question, compiled.step), part_about(question, linked.step)});
      } else if (questions.size() == 1) {
        result = failure_of(linked);
      } else {
        rest.push_back(question);
      }
    }
    if (rest.size() == questions.size())
      halve(rest);
    else
      compile(rest);
  }

  const ProbeContext& context_;
  const Compiler& compiler_;
  BaseFlags flags_;
};

/// An object that defines something could provide it to another.
bool defines_only_our_own(const Unlinked& object) {
  const std::optional<Words> symbols = elf_defined_symbols(*object.compiled.artifact.bytes);
  const auto is_ours = [](const std::string& symbol) {
    return symbol == "main" || starts_with_any(symbol, {"buildprobe_", "__x86.get_pc_thunk"});
  };
  return symbols && std::all_of(symbols->begin(), symbols->end(), is_ours);
}

/// Tries the objects of all headers in one link, which says yes to all their questions or nothing at all.
void link_as_one(const ProbeContext& context, std::vector<DeclarationBatch>& batches) {
  const Compiler& compiler = context.compiler(Language::c);
  const BaseFlags flags = base_flags(Purpose::declaration, compiler, context.toolchain);
  // Each object has a main, and the references of every one must be resolved.
  LinkJob job{flags.compile, concat(flags.link, {"-Wl,--allow-multiple-definition,--no-gc-sections"})};
  for (const DeclarationBatch& batch : batches)
    for (const Unlinked& object : batch.unlinked)
      if (defines_only_our_own(object))
        job.inputs.push_back(object.compiled.artifact);
  if (job.inputs.size() < 2 || !starts_with_any(compiler.linker, {"bfd", "gold", "lld", "mold"}))
    return;
  const ToolResult linked = context.invoker.link(compiler, job);
  if (!linked.ok() || contains(linked.step.output, stub_warning))
    return;
  for (DeclarationBatch& batch : batches) {
    for (const Unlinked& object : batch.unlinked)
      for (const Question& question : defines_only_our_own(object) ? object.questions : Questions{})
        batch.results[question.text] = yes_because({part_about(question, object.compiled.step), linked.step});
    std::erase_if(batch.unlinked, defines_only_our_own);
  }
}

} // namespace

Results answer_declarations(const ProbeContext& context, const Questions& questions) {
  std::map<std::string, Questions> by_header;
  for (const Question& question : questions)
    by_header[header_of(question)].push_back(question);
  std::vector<DeclarationBatch> batches(by_header.size(), DeclarationBatch(context));
  parallel_for(batches.size(), context.invoker.settings().jobs, [&](std::size_t index) {
    batches[index].compile(std::next(by_header.begin(), static_cast<std::ptrdiff_t>(index))->second);
  });
  link_as_one(context, batches);
  parallel_for(batches.size(), context.invoker.settings().jobs, [&](std::size_t index) { batches[index].link_all(); });
  Results results;
  for (DeclarationBatch& batch : batches)
    results.merge(batch.results);
  return results;
}

} // namespace buildprobe
