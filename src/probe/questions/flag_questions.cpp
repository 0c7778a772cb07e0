// Does the compiler know this flag, and act on it?
//
// An exit status of 0 does not say so: most compilers go on after a flag that they ignore. So real code is compiled and
// linked with the flag, a complaint that the control program does not draw is a "no", and a flag that names an
// instruction set must be seen to define its macro.
//
// Flags can hide, cancel and enable each other, so only those that the table of options clears share a command.
#include "probe/questions/flag_questions.hpp"

#include "base/format.hpp"
#include "checks/batch.hpp"
#include "model/names.hpp"
#include "probe/sanity.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Clean under every warning, and with an array, which a stack protector guards through its runtime.
constexpr const char* real_code = R"(int buildprobe_sum(const int *values, unsigned count);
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

/// For a compiler that owns up to an unknown -Wno-X only when it has something else to say.
constexpr const char* draw_a_warning = "#pragma GCC warning \"drawn on purpose\"\n";

/// Whether `flag` is, or holds as an extension, the flag that a candidate gives for its own feature.
bool names_feature(const std::string& flag, const std::string& feature_flag) {
  const std::size_t plus = feature_flag.rfind('+');
  return flag == feature_flag || (plus != std::string::npos && starts_with_any(flag, {"-march=", "-mcpu="}) &&
                                  contains(flag + "+", feature_flag.substr(plus) + "+"));
}

/// Source lines that fail unless what the flag names is enabled.
std::string require_named_features(const ProbeContext& context, const Compiler& compiler, const std::string& flag) {
  if (!info_of(compiler).defines_feature_macros || !find_option(flag).has(names_cpu))
    return {};
  // The macros of the probes that use this flag, for this target and for others.
  std::map<std::string, Words> here;
  std::map<std::string, Words> elsewhere;
  for (const auto& [id, probe] : context.catalog.probes) {
    if (probe.kind != ProbeKind::instruction_set || probe.macro.empty())
      continue;
    for (const Candidate& candidate : probe.candidates)
      if (!candidate.flags.empty() && names_feature(flag, candidate.flags.back())) {
        auto& macros = applies_to(probe, compiler.target) ? here : elsewhere;
        append_new(macros[candidate.flags.back()], {probe.macro});
      }
  }
  // Some compilers take another architecture's flag, such as -mavx2 on Arm, and do nothing with it.
  const bool is_foreign = here.empty() && !contains(flag, "=");
  std::string lines;
  for (const auto& [feature_flag, macros] : is_foreign ? elsewhere : here)
    lines += require_any_macro(macros);
  return lines;
}

/// The user's flags that a flag is tried with. A stray one among them must not make a tested -Werror fail.
BaseFlags flags_without_strays(const ProbeContext& context, const Compiler& compiler) {
  BaseFlags base = base_flags(Purpose::flag, compiler, context.toolchain);
  if (compiler.user_flags().empty())
    return base;
  const ToolResult control = build_control(context.invoker, with_base_flags(compiler, base), true);
  const std::string warnings = join(general_warnings(control.step.output), "\n");
  base.compile = filter_flags(base.compile, [&](const Words& group) { return !quotes_flag(warnings, group[0]); });
  return base;
}

Result answer_link_flag(const ProbeContext& context, const Question& question) {
  if (!context.can_link())
    return unknown_without_link();
  const Compiler& compiler = context.compiler(question.language);
  const Words flags = split_words(question.subject);
  BaseFlags base = flags_without_strays(context, compiler);
  // If the user passes it already, its complaint must not be put down to the control.
  base.link = filter_flags(base.link, [&](const Words& group) { return group != flags; });
  const BuildResult built =
      build_check(context.invoker, link_check(compiler, base.compile, real_code, concat(base.link, flags)));
  const Step& step = built.last().step;
  if (!built.ok())
    return failure_of(built.last());
  if (const Words complaints = new_complaints(context, compiler, base, step); !complaints.empty())
    return ignored_flag(complaints.front(), step);
  Result result = yes_because({step});
  result.link_flags = flags;
  return result;
}

class FlagBatch final : public Batch {
public:
  FlagBatch(const ProbeContext& context, const Questions& questions)
      : context_(context), questions_(questions), compiler_(context.compiler(questions.front().language)),
        base_(flags_without_strays(context, compiler_)) {}

  Results answer() {
    Members together;
    for (const std::size_t member : all_members(questions_.size())) {
      if (questions_.size() > 1 && enables_its_features(questions_[member].subject))
        together.push_back(member);
      else
        settle_alone(member);
    }
    for (const std::size_t member : settle_together(context_.invoker, *this, together))
      settle_alone(member);
    return std::move(results_);
  }

  std::optional<Check> combine(const Members& members) override {
    Words flags;
    for (const std::size_t member : members)
      append(flags, split_words(questions_[member].subject));
    std::string code = real_code;
    for (const std::string& flag : flags)
      code += require_named_features(context_, compiler_, flag);
    if (info_of(compiler_).hides_unknown_silencers && flags.size() == members.size() && flags[0].starts_with("-Wno-"))
      code += draw_a_warning;
    Check check = link_check(compiler_, concat(base_.compile, flags), code, base_.link);
    if (!context_.can_link())
      check.last_stage = Stage::compile;
    return check;
  }

  bool wants_link(const ToolResult& compiled) override { return complaints_in(compiled).empty(); }

  Blame judge(const Members& members, const BuildResult& result) override {
    const Words complaints = complaints_in(result.last());
    if (result.ok() && complaints.empty()) {
      accept(members, result);
      return {.settled = members};
    }
    const Step& step = result.last().step;
    Blame blame;
    for (const std::size_t member : members) {
      const Question& question = questions_[member];
      const auto own = std::find_if(complaints.begin(), complaints.end(),
                                    [&](const std::string& line) { return quotes_flag(line, question.subject); });
      if (calls_flag_unknown(step.output, question.subject)) {
        results_[question.text] = no_because(
            Cause::unknown_flag,
            format_text("{} {} does not know {}", compiler_.id, compiler_.version, question.subject), {step});
        blame.settled.push_back(member);
      } else if (own != complaints.end() && says_flag_is_for_another_language(*own)) {
        results_[question.text] = ignored_flag(*own, step);
        blame.settled.push_back(member);
      } else if (own != complaints.end()) {
        blame.suspects.push_back(member);
      }
    }
    return blame;
  }

private:
  /// Another member may enable the same instruction set, so each such flag first shows alone that it does.
  bool enables_its_features(const std::string& flag) const {
    const std::string guard = require_named_features(context_, compiler_, flag);
    if (guard.empty())
      return true;
    const ToolResult built =
        context_.invoker.compile(compiler_, {Depth::preprocess, concat(base_.compile, {flag}), guard});
    return built.ok() && complaints_in(built).empty();
  }

  Words complaints_in(const ToolResult& built) const {
    const bool is_link = built.step.stage == Stage::link;
    if (!built.ok() && !is_link)
      return {};
    Words complaints = new_complaints(context_, compiler_, base_, built.step);
    if (is_link)
      std::erase_if(complaints, says_flag_is_unused);
    return complaints;
  }

  void accept(const Members& members, const BuildResult& built) {
    Result result = yes_because({built.compiled.step});
    if (built.linked)
      result.evidence.push_back(built.linked->step);
    for (const std::size_t member : members) {
      result.flags = split_words(questions_[member].subject);
      results_[questions_[member].text] = result;
    }
  }

  void settle_alone(std::size_t member) {
    const BuildResult built = build_check(context_.invoker, *combine({member}),
                                          [&](const ToolResult& compiled) { return wants_link(compiled); });
    if (!built.broke() && !judge({member}, built).settled.empty())
      return;
    const ToolResult& last = built.last();
    results_[questions_[member].text] =
        last.ok() ? ignored_flag(complaints_in(last).front(), last.step) : failure_of(last);
  }

  const ProbeContext& context_;
  const Questions& questions_;
  const Compiler& compiler_;
  BaseFlags base_;
  Results results_;
};

Results ask_flags(const ProbeContext& context, const Questions& questions) {
  if (questions.front().kind == CheckKind::linker_flag)
    return {{questions.front().text, answer_link_flag(context, questions.front())}};
  return FlagBatch(context, questions).answer();
}

/// A flag that no compiler knows, for the same tool as `flag` and of the same family.
std::string made_up_flag_like(const std::string& flag) {
  std::string start = flag.substr(0, 2);
  for (const char* family : {"-Wl,", "-Wa,", "-Wno-"})
    if (flag.starts_with(family))
      start = family;
  return start + "-buildprobe-made-up";
}

/// The control for a compiler whose ways we do not know.
bool accepts_made_up_flag(const ProbeContext& context, Question question) {
  if (find_option(question.subject).has(takes_any_value))
    return false;
  question.subject = made_up_flag_like(question.subject);
  return ask_flags(context, {question}).at(question.text).builds == Builds::yes;
}

} // namespace

std::string flag_batch_key(const ProbeContext& context, const Question& question) {
  const std::string& flag = question.subject;
  const Compiler& compiler = context.compiler(question.language);
  if (question.kind == CheckKind::linker_flag || split_words(flag) != Words{flag} || !info_of(compiler).has_gnu_driver)
    return question.text;
  const Sharing sharing = sharing_of({flag}, compiler, compiler.user_flags());
  // They need a source of their own, and would hide what the others draw.
  if (sharing == Sharing::silencer)
    return name_of(question.language) + " silencers";
  // On x86 such flags only add up, while elsewhere a later -march= replaces an earlier one.
  const bool is_x86_feature =
      compiler.target.arch == "x86_64" && !require_named_features(context, compiler, flag).empty();
  return sharing != Sharing::alone || is_x86_feature ? name_of(question.language) + " flags" : question.text;
}

Results answer_flags(const ProbeContext& context, const Questions& questions) {
  Results results = ask_flags(context, questions);
  // A compiler that needs this control gets no batches.
  const Question& question = questions.front();
  Result& result = results.at(question.text);
  if (result.builds == Builds::yes && !info_of(context.compiler(question.language)).reports_unknown_flags &&
      accepts_made_up_flag(context, question))
    result = unknown_because("this compiler takes made-up flags of that kind without a word, so it may ignore this one",
                             result.evidence);
  return results;
}

} // namespace buildprobe
