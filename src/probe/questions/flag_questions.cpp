// Flags can hide, cancel and enable each other, so only those known to do none of that share a command.
#include "probe/questions/flag_questions.hpp"

#include "probe/sanity.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Clean under every warning, and with an array, which a stack protector guards through its runtime.
constexpr std::string_view real_code = R"(int buildprobe_sum(const int *values, unsigned count);
int buildprobe_sum(const int *values, unsigned count) {
  int copy[16] = {0};
  int sum = 0;
  unsigned index;
  for (index = 0; index < count && index < 16u; index++) copy[index] = values[index];
  for (index = 0; index < 16u; index++) sum += copy[index];
  return sum;
}
int main(void) {
  static int values[2] = {1, -1};
  return buildprobe_sum(values, 2u);
}
)";

/// GCC owns up to an unknown -Wno-X only when it has something else to say.
constexpr std::string_view draw_a_warning = "#pragma GCC warning \"drawn on purpose\"\n";

Language language_of(const Question& question) {
  return question.kind == QuestionKind::cxxflag ? Language::cxx : Language::c;
}

/// Whether `flag` is, or holds as an extension, the flag that a candidate gives for its own feature.
bool names_feature(const std::string& flag, const std::string& feature_flag) {
  const std::size_t plus = feature_flag.rfind('+');
  return flag == feature_flag || (plus != std::string::npos && starts_with_any(flag, {"-march=", "-mcpu="}) &&
                                  contains(flag + "+", feature_flag.substr(plus) + "+"));
}

/// Source lines that fail unless what the flag names is enabled.
std::string require_named_features(const ProbeContext& context, const Compiler& compiler, const std::string& flag) {
  if (compiler.id == "msvc" || !starts_with_any(flag, {"-m", "/arch:"}))
    return {};
  std::map<std::string, Words> here;
  std::map<std::string, Words> elsewhere;
  for (const auto& [id, probe] : context.catalog.probes)
    for (const Candidate& candidate : probe.candidates)
      if (probe.kind == ProbeKind::instruction_set && !probe.macro.empty() && !candidate.flags.empty() &&
          names_feature(flag, candidate.flags.back()))
        append_new((applies_to(probe, compiler.target) ? here : elsewhere)[candidate.flags.back()], {probe.macro});
  std::string lines;
  for (const auto& entry : here.empty() && !contains(flag, "=") ? elsewhere : here)
    lines += require_any_macro(entry.second);
  return lines;
}

bool is_independent_warning(const std::string& flag) {
  const FlagRole role = role_of({flag});
  return flag.starts_with("-W") && (role == FlagRole::enables_warning || role == FlagRole::hides_warning) &&
         !contains_any(flag, {"format-", "no-format", "unknown", "unused-command", "ignored", "invalid", "deprecated",
                              "error", "everything", "option"});
}

bool is_independent_code_flag(const std::string& flag) {
  return is_one_of(flag,
                   {"-fPIC", "-pipe", "-fno-strict-aliasing", "-ffunction-sections", "-fdata-sections", "-fno-common",
                    "-fno-omit-frame-pointer", "-fno-math-errno", "-fno-trapping-math", "-fwrapv", "-funroll-loops",
                    "-fvisibility=hidden", "-fstack-protector-strong", "-fstack-clash-protection", "-fno-plt",
                    "-fno-delete-null-pointer-checks", "-fasynchronous-unwind-tables"});
}

std::optional<std::string> complaint_about(const std::string& quoted_flag, const Words& complaints) {
  const auto found = std::find_if(complaints.begin(), complaints.end(),
                                  [&](const std::string& line) { return contains(line, quoted_flag); });
  return found == complaints.end() ? std::nullopt : std::optional(*found);
}

class FlagBatch {
public:
  FlagBatch(const ProbeContext& context, Language language)
      : context_(context), compiler_(context.compiler(language)),
        base_(base_flags(Purpose::flag, compiler_, context.toolchain)) {
    // A stray flag of the user's must not make -Werror fail.
    if (compiler_.user_flags().empty())
      return;
    const std::string strays = join(
        general_warnings(build_control(context.invoker, with_base_flags(compiler_, base_), true).step.output), "\n");
    base_.compile = filter_flags(base_.compile, [&](const Words& group) {
      return !contains(strays, "'" + group[0] + "'") && !contains(strays, ": " + group[0] + ":");
    });
  }

  void answer_link_flag(const Question& question) {
    Result& result = results[question.text] = unknown_without_link();
    if (!context_.can_link())
      return;
    const Words flags = split_words(question.subject);
    // If the user passes it already, its complaint must not be put down to the control.
    base_.link = filter_flags(base_.link, [&](const Words& group) { return group != flags; });
    const ToolResult compiled =
        context_.invoker.compile(compiler_, {Depth::object, base_.compile, std::string(real_code)});
    const ToolResult linked =
        compiled.ok()
            ? context_.invoker.link(compiler_, {base_.compile, concat(base_.link, flags), {}, {compiled.artifact}})
            : compiled;
    const Words complaints = linked.ok() ? new_complaints(context_, compiler_, base_, linked.step) : Words{};
    result = !linked.ok()         ? failure_of(linked)
             : complaints.empty() ? yes_because({linked.step})
                                  : ignored_flag(complaints[0], linked.step);
    if (result.builds == Builds::yes)
      result.link_flags = flags;
  }

  /// Another member may enable the same instruction set, so each such flag first shows alone that it does.
  Questions without_idle_features(const Questions& questions) {
    Questions passed;
    for (const Question& question : questions) {
      const std::string guard = require_named_features(context_, compiler_, question.subject);
      const auto shows_alone = [&] {
        const ToolResult built =
            context_.invoker.compile(compiler_, {Depth::preprocess, concat(base_.compile, {question.subject}), guard});
        return built.ok() && new_complaints(context_, compiler_, base_, built.step).empty();
      };
      if (guard.empty() || shows_alone())
        passed.push_back(question);
      else
        answer({question});
    }
    return passed;
  }

  void answer(const Questions& questions) {
    if (questions.empty())
      return;
    Words flags;
    std::string code(real_code);
    for (const Question& question : questions)
      for (const std::string& flag : split_words(question.subject)) {
        flags.push_back(flag);
        code += require_named_features(context_, compiler_, flag);
      }
    if (compiler_.id == "gcc" && flags.size() == questions.size() && flags[0].starts_with("-Wno-"))
      code += draw_a_warning;
    const Words all = concat(base_.compile, flags);
    const ToolResult compiled = context_.invoker.compile(compiler_, {Depth::object, all, code});
    Words complaints = compiled.ok() ? new_complaints(context_, compiler_, base_, compiled.step) : Words{};
    if (!compiled.ok() || !complaints.empty())
      return blame(questions, compiled, complaints);
    std::vector<Step> evidence{compiled.step};
    if (context_.can_link()) {
      const ToolResult linked = context_.invoker.link(compiler_, {all, base_.link, {}, {compiled.artifact}});
      complaints = new_complaints(context_, compiler_, base_, linked.step);
      std::erase_if(complaints, [](const std::string& line) { return contains(line, "unused during compilation"); });
      if (!linked.ok() || !complaints.empty())
        return blame(questions, linked, complaints);
      evidence.push_back(linked.step);
    }
    for (const Question& question : questions)
      (results[question.text] = yes_because(evidence)).flags = split_words(question.subject);
  }

  Results results;

private:
  void blame(const Questions& questions, const ToolResult& built, const Words& complaints) {
    Questions rest;
    for (const Question& question : questions) {
      const std::string quoted = "'" + question.subject + "'";
      if (!built.broke() &&
          contains_any(built.step.output, {"unrecognized command-line option " + quoted,
                                           "unknown warning option " + quoted, "unknown argument: " + quoted}))
        results[question.text] =
            no_because(Cause::unknown_flag,
                       compiler_.id + " " + compiler_.version + " does not know " + question.subject, {built.step});
      else if (const auto own = complaint_about(quoted, complaints); own && contains(*own, " is valid for "))
        results[question.text] = ignored_flag(*own, built.step);
      else if (own && questions.size() > 1)
        answer({question});
      else
        rest.push_back(question);
    }
    if (rest.size() < questions.size())
      return answer(rest);
    if (questions.size() == 1) {
      results[questions[0].text] = built.ok() ? ignored_flag(complaints[0], built.step) : failure_of(built);
      return;
    }
    const auto middle = questions.begin() + static_cast<std::ptrdiff_t>(questions.size() / 2);
    answer({questions.begin(), middle});
    answer({middle, questions.end()});
  }

  const ProbeContext& context_;
  const Compiler& compiler_;
  BaseFlags base_;
};

/// The control for a compiler whose ways we do not know.
bool accepts_nonsense(const ProbeContext& context, const Question& question) {
  const std::string& flag = question.subject;
  if (starts_with_any(flag, {"-D", "-U", "-I", "-L", "-l", "-O", "-g"}))
    return false;
  Question nonsense = question;
  nonsense.subject = flag.substr(0, starts_with_any(flag, {"-Wl,", "-Wa,"}) ? 4
                                    : flag.starts_with("-Wno-")             ? 5
                                                                            : 2) +
                     "-buildprobe-made-up";
  FlagBatch batch(context, language_of(question));
  if (question.kind == QuestionKind::ldflag)
    batch.answer_link_flag(nonsense);
  else
    batch.answer({nonsense});
  return batch.results.at(question.text).builds == Builds::yes;
}

} // namespace

std::string flag_batch_key(const ProbeContext& context, const Question& question) {
  const std::string& flag = question.subject;
  const Compiler& compiler = context.compiler(language_of(question));
  if (question.kind == QuestionKind::ldflag || split_words(flag) != Words{flag} ||
      !is_one_of(compiler.id, {"gcc", "clang", "apple-clang"}))
    return question.text;
  const std::string language = question.kind == QuestionKind::flag ? "c " : "c++ ";
  // Clang checks only the last value that an option is given.
  if (is_independent_warning(flag) && (!contains(flag, "=") || compiler.id == "gcc"))
    return language + (flag.starts_with("-Wno-") ? "silencers" : "flags");
  const bool is_x86_feature =
      compiler.target.arch == "x86_64" && !require_named_features(context, compiler, flag).empty();
  return is_independent_code_flag(flag) || is_x86_feature ? language + "flags" : question.text;
}

Results answer_flags(const ProbeContext& context, const Questions& questions) {
  FlagBatch batch(context, language_of(questions.front()));
  if (questions.front().kind == QuestionKind::ldflag)
    batch.answer_link_flag(questions.front());
  else
    batch.answer(questions.size() > 1 ? batch.without_idle_features(questions) : questions);
  Result& first = batch.results.begin()->second;
  const Question& question = questions.front();
  if (first.builds == Builds::yes && context.compiler(language_of(question)).id == "cc" &&
      accepts_nonsense(context, question)) {
    first = no_because(Cause::none,
                       "this compiler takes made-up flags of that kind without a word, so it may ignore this one",
                       first.evidence);
    first.builds = Builds::unknown;
  }
  return std::move(batch.results);
}

} // namespace buildprobe
