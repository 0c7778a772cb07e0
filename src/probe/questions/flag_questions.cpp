// Does the compiler know this flag, and act on it? flag_trial.hpp says how one is judged.
//
// Flags can hide, cancel and enable each other, so only those that the table of options clears share a command. A
// batch says "yes" only if it is silent: any message sends the flag that drew it to be asked alone.
#include "probe/questions/flag_questions.hpp"

#include "base/format.hpp"
#include "checks/batch.hpp"
#include "checks/source_form.hpp"
#include "model/names.hpp"
#include "probe/questions/flag_trial.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/named_places.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// For flags that built without a complaint.
Result accepted(const FlagTrial& trial, const Words& flags, std::vector<Step> evidence, const Words& remarks) {
  if (std::optional<Result> doubt = trial.doubt_about(flags)) {
    doubt->evidence.insert(doubt->evidence.begin(), evidence.begin(), evidence.end());
    return *doubt;
  }
  Result result = yes_because(std::move(evidence));
  result.remarks = remarks;
  return result;
}

/// The flags and the files that they name, as text in which to look for symbols.
std::string text_behind(const Words& flags, const Compiler& compiler) {
  const NamedPlaces places = link_places_of(anchored_flags(compiler, flags));
  std::string text = join(flags, " ");
  for (const std::string& path : concat(concat(places.link_inputs, places.data_files), places.unexplained))
    if (!has_role({path}, FlagRole::library))
      text += "\n" + read_file(to_path(path)).value_or("");
  return text;
}

/// A version script or a list of exports names symbols of the real library, which our program lacks. That is not the
/// flag's fault, so the link is tried again as if they were there.
BuildResult build_with_named_symbols(Invoker& invoker, Check check, const Words& flags) {
  constexpr int most_rounds = 4; // A linker stops after some errors.
  BuildResult built = build_check(invoker, check);
  for (int round = 0; round < most_rounds && built.linked && built.linked->status == ToolResult::Status::failed;
       ++round) {
    const std::string& output = built.linked->step.output;
    const std::string before = check.key();
    if (lacks_versioned_symbol(output))
      append_new(check.link.link_flags, {"-Wl,--undefined-version"});
    const std::string text = text_behind(flags, check.compiler);
    for (const std::string& symbol : undefined_symbols(output, has_leading_underscore(check.compiler.target)))
      if (is_identifier(symbol) && (mentions(text, symbol) || mentions(text, "_" + symbol)) &&
          !mentions(check.compile.code, symbol))
        check.compile.code += format_text("int {0}(void);\nint {0}(void) {{ return 0; }}\n", symbol);
    if (check.key() == before)
      break;
    built = build_check(invoker, check);
  }
  return built;
}

Result answer_link_flag(const ProbeContext& context, const Question& question) {
  if (!context.can_link())
    return unknown_without_link();
  const FlagTrial trial(context, question);
  const Words flags = split_words(question.subject);
  const BuildResult built = build_with_named_symbols(context.invoker, trial.check({}, flags), flags);
  const Step& step = built.last().step;
  if (!built.ok())
    return failure_of(built.last());
  const FlagMessages messages = trial.messages_in(step, flags);
  if (!messages.complaints.empty())
    return ignored_flag(messages.complaints.front(), step);
  Result result = accepted(trial, flags, {step}, messages.remarks);
  if (result.builds == Builds::yes)
    result.link_flags = flags;
  return result;
}

/// Whether messages quote the flag, with the value that it stands for or without, or hold a warning that it turned on.
bool points_to(std::string_view text, const std::string& flag) {
  return quotes_flag(text, flag) || contains(text, "'" + flag + "=") || credits_warning_to(text, flag);
}

class FlagBatch final : public Batch {
public:
  FlagBatch(const ProbeContext& context, const Questions& questions)
      : invoker_(context.invoker), questions_(questions), trial_(context, questions.front()) {}

  Results answer() {
    Members together;
    for (const std::size_t member : all_members(questions_.size())) {
      // Another member may enable the same instruction set, so each such flag first shows alone that it does.
      const std::string& flag = questions_[member].subject;
      if (questions_.size() > 1 &&
          (!trial_.names_features(flag) || trial_.enables_or_refuses(flag) || trial_.enables_its_features(flag)))
        together.push_back(member);
      else
        settle_alone(member);
    }
    for (const std::size_t member : settle_together(invoker_, *this, together))
      settle_alone(member);
    return std::move(results_);
  }

  std::optional<Check> combine(const Members& members) override {
    flags_ = flags_of(members);
    return trial_.check(flags_);
  }

  bool wants_link(const ToolResult& compiled) override {
    return trial_.messages_in(compiled.step, flags_).complaints.empty();
  }

  Blame judge(const Members& members, const BuildResult& result) override {
    const FlagMessages messages = messages_in(result);
    if (result.ok() && messages.complaints.empty() && (messages.remarks.empty() || members.size() == 1)) {
      accept(members, result, messages.remarks);
      return {.settled = members};
    }
    const Step& step = result.last().step;
    const Words lines = concat(messages.complaints, messages.remarks);
    const std::string said = result.compiled.ok() ? join(lines, "\n") : step.output;
    Blame blame;
    for (const std::size_t member : members) {
      const Question& question = questions_[member];
      const auto own = std::find_if(lines.begin(), lines.end(),
                                    [&](const std::string& line) { return quotes_flag(line, question.subject); });
      if (calls_flag_unknown(step.output, question.subject)) {
        const Compiler& compiler = trial_.compiler();
        results_[question.text] =
            no_because(Cause::unknown_flag,
                       format_text("{} {} does not know {}", compiler.id, compiler.version, question.subject), {step});
        blame.settled.push_back(member);
      } else if (own != lines.end() && says_flag_is_for_another_language(*own)) {
        results_[question.text] = ignored_flag(*own, step);
        blame.settled.push_back(member);
      } else if (points_to(said, question.subject)) {
        blame.suspects.push_back(member);
      }
    }
    return blame;
  }

private:
  Words flags_of(const Members& members) const {
    Words flags;
    for (const std::size_t member : members)
      append(flags, split_words(questions_[member].subject));
    return flags;
  }

  FlagMessages messages_in(const BuildResult& built) const {
    if (!built.compiled.ok())
      return {};
    FlagMessages messages = trial_.messages_in(built.compiled.step, flags_);
    if (built.linked) {
      const FlagMessages of_link = trial_.messages_in(built.linked->step, flags_);
      append(messages.complaints, of_link.complaints);
      append_new(messages.remarks, of_link.remarks);
    }
    return messages;
  }

  void accept(const Members& members, const BuildResult& built, const Words& remarks) {
    std::vector<Step> evidence{built.compiled.step};
    if (built.linked)
      evidence.push_back(built.linked->step);
    for (const std::size_t member : members) {
      const Words flags = flags_of({member});
      Result& result = results_[questions_[member].text] = accepted(trial_, flags, evidence, remarks);
      if (result.builds == Builds::yes)
        result.flags = flags;
    }
  }

  void settle_alone(std::size_t member) {
    const BuildResult built =
        build_check(invoker_, *combine({member}), [&](const ToolResult& compiled) { return wants_link(compiled); });
    if (!built.broke() && !judge({member}, built).settled.empty())
      return;
    const ToolResult& last = built.last();
    results_[questions_[member].text] =
        last.ok() ? ignored_flag(messages_in(built).complaints.front(), last.step) : failure_of(last);
  }

  Invoker& invoker_;
  const Questions& questions_;
  FlagTrial trial_;
  Words flags_; ///< Those of the attempt that is under way.
  Results results_;
};

} // namespace

std::string flag_batch_key(const ProbeContext& context, const Question& question) {
  const std::string& flag = question.subject;
  if (!context.toolchain.compilers.contains(question.language))
    return question.text;
  const Compiler& compiler = context.compiler(question.language);
  // What the table of options says of sharing holds for GCC and Clang, and Flang's warnings are its own.
  if (info_of(compiler).family == CompilerFamily::other)
    return question.text;
  if (question.kind == CheckKind::linker_flag || split_words(flag) != Words{flag} || !info_of(compiler).has_gnu_driver)
    return question.text;
  const Sharing sharing = sharing_of({flag}, compiler, compiler.user_flags());
  // They need a source of their own, and would hide what the others draw.
  if (sharing == Sharing::silencer)
    return name_of(question.language) + " silencers";
  // On x86 such flags only add up, while elsewhere a later -march= replaces an earlier one.
  const bool shares =
      sharing != Sharing::alone || (compiler.target.arch == "x86_64" && find_option(flag).has(names_cpu) &&
                                    FlagTrial(context, question).names_features(flag));
  return shares ? name_of(question.language) + " flags" : question.text;
}

Results answer_flags(const ProbeContext& context, const Questions& questions) {
  if (!context.toolchain.compilers.contains(questions.front().language))
    return {{questions.front().text, missing_compiler(context, questions.front().language)}};
  if (questions.front().kind == CheckKind::linker_flag)
    return {{questions.front().text, answer_link_flag(context, questions.front())}};
  return FlagBatch(context, questions).answer();
}

} // namespace buildprobe
