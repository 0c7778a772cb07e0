#include "probe/questions/flag_trial.hpp"

#include "base/format.hpp"
#include "checks/expansion.hpp"
#include "format/document.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "probe/sanity.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/isa_flags.hpp"
#include "toolchain/messages/driver_plan.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// data/flag_trial.c in Fortran 95, for both source forms. It calls the runtime library.
constexpr const char* real_fortran_code = R"(      program probe
      implicit none
      integer :: values(16), i
      do i = 1, 16
        values(i) = i
      end do
      write (*, *) sum(values)
      end program
)";

std::string real_code(const Compiler& compiler) {
  if (compiler.language == Language::fortran)
    return real_fortran_code;
  return std::string(builtin_content("data/flag_trial.c").value_or(""));
}

/// For a compiler that owns up to an unknown -Wno-X only when it has something else to say. gfortran lacks the
/// pragma, but has no option to silence a redefined macro.
const char* draw_a_warning(const Compiler& compiler) {
  if (compiler.language == Language::fortran)
    return "#define BUILDPROBE_TWICE 1\n#define BUILDPROBE_TWICE 2\n";
  return "#pragma GCC warning \"drawn on purpose\"\n";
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

constexpr std::string_view made_up_name = "bogus"; // Short, since GCC holds it against each of its options for a hint.

/// The start that a flag shares with those that a tool or a wrapper treats alike. The longest come first.
std::string flag_family_of(const std::string& flag) {
  for (const char* family : {"-Wl,-z,", "-Wl,--", "-Wl,-", "-Wa,--", "-Wa,-", "-Wno-",
                             "-march=", "-mcpu=", "-mtune=", "-std=", "/arch:", "/std:"})
    if (flag.starts_with(family))
      return family;
  const bool is_list = starts_with_any(flag, {"-Wl,", "-Wa,", "-Wp,"});
  return starts_with_any(flag, {"-W", "-f", "-m"}) && !is_list ? flag.substr(0, 2) : "--";
}

/// A one-letter option of the linker or assembler would take the rest of the name for its argument.
std::string made_up_like(const std::string& flag) {
  const std::string family = flag_family_of(flag);
  const char* more = family.ends_with(",-") ? "-" : "";
  return format_text("{}{}{}", family, more, made_up_name);
}

bool chooses_cpu(const std::string& flag) { return starts_with_any(flag, {"-march=", "-mcpu="}); }

} // namespace

FlagTrial::FlagTrial(const ProbeContext& context, const Question& question)
    : context_(context), compiler_(context.compiler(question.language)),
      base_(flags_without_strays(context, compiler_)), tests_link_flags_(question.kind == CheckKind::linker_flag) {
  // If the user passes the flag already, its complaint must not be put down to the control.
  if (tests_link_flags_)
    base_.link = filter_flags(base_.link, [&](const Words& group) { return group != split_words(question.subject); });
}

/// Source lines that fail unless what the flag names is enabled.
std::string FlagTrial::feature_guard(const std::string& flag) const {
  if (!info_of(compiler_).defines_feature_macros || !find_option(flag).has(names_cpu))
    return {};
  // The macros of the probes that use this flag, for this target and for others.
  std::map<std::string, Words> here;
  std::map<std::string, Words> elsewhere;
  for (const auto& [id, probe] : context_.catalog.probes) {
    if (probe.kind != ProbeKind::instruction_set || probe.macro.empty())
      continue;
    for (const Candidate& candidate : probe.candidates)
      if (!candidate.flags.empty() && names_feature(flag, candidate.flags.back())) {
        auto& macros = applies_to(probe, compiler_.target) ? here : elsewhere;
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

bool FlagTrial::names_features(const std::string& flag) const { return !feature_guard(flag).empty(); }

/// A bare compiler enables each set of its own architecture whose flag it takes, unless another flag or a header
/// interferes. GCC reads stdc-predef.h unasked.
bool FlagTrial::enables_or_refuses(const std::string& flag) const {
  const auto is_its_probe = [&](const auto& entry) {
    const Probe& probe = entry.second;
    const auto is_it = [&](const Candidate& candidate) { return candidate.flags == Words{flag}; };
    return probe.kind == ProbeKind::instruction_set && applies_to(probe, compiler_.target) &&
           std::any_of(probe.candidates.begin(), probe.candidates.end(), is_it);
  };
  const auto may_interfere = [](const std::string& word) {
    return starts_with_any(word, {"-m", "-X", "-U", "-Wp,", "@"});
  };
  return std::any_of(context_.catalog.probes.begin(), context_.catalog.probes.end(), is_its_probe) &&
         std::none_of(base_.compile.begin(), base_.compile.end(), may_interfere) &&
         !may_hold_own_text(compile_check(compiler_, {.flags = base_.compile, .code = "#include <stdc-predef.h>"})) &&
         context_.invoker.is_bare(compiler_, base_.compile);
}

bool FlagTrial::enables_its_features(const std::string& flag) const {
  const ToolResult built =
      context_.invoker.compile(compiler_, {Depth::preprocess, concat(base_.compile, {flag}), feature_guard(flag)});
  return built.ok() && messages_in(built.step, {flag}).empty();
}

Check FlagTrial::check(const Words& compile_flags, const Words& link_flags) const {
  std::string code = real_code(compiler_);
  for (const std::string& flag : compile_flags)
    code += feature_guard(flag);
  const auto is_silencer = [](const std::string& flag) { return flag.starts_with("-Wno-"); };
  // Beside a -Werror, the warning would fail the compile.
  if (info_of(compiler_).hides_unknown_silencers && !compile_flags.empty() &&
      std::all_of(compile_flags.begin(), compile_flags.end(), is_silencer))
    code += draw_a_warning(compiler_);
  Check check = link_check(compiler_, concat(base_.compile, compile_flags), code, concat(base_.link, link_flags));
  if (!context_.can_link())
    check.last_stage = Stage::compile;
  return check;
}

Words FlagTrial::added_lines(const Step& step, const Words& flags) const {
  // The control is built only when there is something to hold against it.
  if (added_messages(step.output, "", flags).empty())
    return {};
  const bool is_link = step.stage == Stage::link;
  const BuildResult control = build_check(context_.invoker, check({}), [&](const ToolResult&) { return is_link; });
  return added_messages(step.output, control.last().step.output, flags);
}

FlagMessages FlagTrial::messages_in(const Step& step, const Words& flags) const {
  FlagMessages messages;
  for (const std::string& line : added_lines(step, flags)) {
    if (step.stage == Stage::link && says_flag_is_unused(line) && !tests_link_flags_)
      continue;
    const MessageWeight weight = weigh_added_message(line, step.stage);
    const bool complains =
        weight == MessageWeight::complaint ||
        (weight == MessageWeight::unclear && flags.size() == 1 && reads_like_made_up(line, flags.front()));
    if (complains && !is_unused_only_beside_output(line, step, flags))
      messages.complaints.push_back(line);
    else
      messages.remarks.push_back(line);
  }
  return messages;
}

/// Clang has options that choose the name of an output, and calls them unused where `-o` has chosen it.
bool FlagTrial::is_unused_only_beside_output(const std::string& line, const Step& step, const Words& flags) const {
  if (!says_flag_is_unused(line) || step.stage == Stage::link || flags.size() != 1 ||
      !info_of(compiler_).has_gnu_driver)
    return false;
  const Words arguments =
      concat(concat(base_.compile, flags), {"-###", "-c", "-x", info_of(compiler_.language).driver_name, "-"});
  const ToolResult planned = context_.invoker.query(compiler_, arguments);
  return planned.ok() && !contains(planned.step.output, line);
}

BuildResult FlagTrial::build_made_up(const std::string& flag) const {
  const Words made_up{made_up_like(flag)};
  const bool is_for_link = tests_link_flags_ || find_option(made_up.front()).tool == Tool::linker;
  return build_check(context_.invoker, tests_link_flags_ ? check({}, made_up) : check(made_up),
                     [&](const ToolResult&) { return is_for_link; });
}

/// In whatever words or language: it is what the tool says of a flag that it cannot know.
bool FlagTrial::reads_like_made_up(const std::string& line, const std::string& flag) const {
  const std::string output = build_made_up(flag).merged().step.output;
  const std::string made_up = made_up_like(flag);
  const std::string family = flag_family_of(flag);
  const std::string own_name = flag.substr(flag.starts_with(family) ? family.size() : 0);
  const std::string as_ours = replace_all(replace_all(output, made_up, flag), made_up_name, own_name);
  // A wrapper that echoes its commands says the same of any flag.
  const bool echoes_command = contains(line, " probe.");
  return contains(as_ours, line) && !contains(output, line) && !echoes_command;
}

bool FlagTrial::changes_macros(const Words& flags) const {
  Words names;
  for (const auto& [id, probe] : context_.catalog.probes)
    for (const MacroTest& test : parse_macro_tests(probe.macro))
      append_new(names, {test.name});
  const bool lists_macros = info_of(compiler_).has_gnu_driver;
  const auto macros_with = [&](Words more) {
    if (lists_macros)
      more.emplace_back("-dM");
    const std::string source = lists_macros ? "\n" : identity_source(&names);
    return context_.invoker.compile(compiler_, {Depth::preprocess, concat(base_.compile, more), source});
  };
  const ToolResult with = macros_with(flags), without = macros_with({});
  return with.ok() && without.ok() && read_macros(with.printed) != read_macros(without.printed);
}

bool FlagTrial::changes_object(const Words& flags) const {
  // Other compilers write the time into an object, and debugging information holds the scratch folder.
  if (!info_of(compiler_).has_gnu_driver || compiler_.target.os == "windows")
    return false;
  const auto object_with = [&](const Words& more) {
    return context_.invoker.compile(
        compiler_, {Depth::object, concat(concat(base_.compile, more), {"-g0"}), real_code(compiler_)});
  };
  const ToolResult with = object_with(flags), without = object_with({});
  return with.ok() && without.ok() && *with.artifact.bytes != *without.artifact.bytes;
}

/// For a -march= or -mcpu= that changes no macro. It may name the default, or a wrapper may have dropped it.
std::optional<Result> FlagTrial::doubt_about_cpu(const std::string& flag) const {
  const auto compile_with = [&](const Words& more) {
    return context_.invoker.compile(compiler_, {Depth::object, concat(base_.compile, more), real_code(compiler_)});
  };
  // If it gets there, it replaces a made-up CPU before it.
  const ToolResult made_up = compile_with({made_up_like(flag)}), replaced = compile_with({made_up_like(flag), flag});
  if (made_up.status == ToolResult::Status::failed && replaced.ok())
    return std::nullopt;
  const auto plan_with = [&](const Words& more) {
    const Words arguments =
        concat(concat(base_.compile, more), {"-###", "-E", "-x", info_of(compiler_.language).driver_name, "-"});
    return context_.invoker.query(compiler_, arguments);
  };
  const ToolResult with = plan_with({flag}), without = plan_with({});
  for (const ToolResult* result : {&made_up, &replaced, &with, &without})
    if (result->broke())
      return failure_of(*result);
  if (with.step.output != without.step.output)
    return std::nullopt;
  return no_because(
      Cause::ignored_flag,
      format_text("{} never reaches the compiler: its macros and its commands are the same without it", flag));
}

/// The driver reads Intel's -openmp as an output file, -e03 as an entry point and -unroll as a symbol to link.
std::optional<Result> FlagTrial::misread_as_short_option(const std::string& flag) const {
  if (tests_link_flags_ || flag.size() <= 2 || !starts_with_any(flag, {"-o", "-e", "-u"}) ||
      !info_of(compiler_).has_gnu_driver)
    return std::nullopt;
  const Words arguments = concat(base_.compile, {"-###", "-x", info_of(compiler_.language).driver_name, "-", flag});
  const ToolResult planned = context_.invoker.query(compiler_, arguments);
  if (planned.broke())
    return failure_of(planned);
  const Words link = last_planned_command(planned.step.output);
  const Words parts{flag.substr(0, 2), flag.substr(2)};
  if (std::search(link.begin(), link.end(), parts.begin(), parts.end()) == link.end())
    return std::nullopt;
  return no_because(Cause::unknown_flag,
                    format_text("{} does not know {}, and reads it as {}", compiler_.id, flag, join(parts, " ")),
                    {planned.step});
}

std::optional<Result> FlagTrial::doubt_about(const Words& flags) const {
  const std::string& flag = flags.front();
  if (std::optional<Result> misread = misread_as_short_option(flag))
    return misread;
  // The guard in the source has seen the effect of such a flag, and the others are right to take any value.
  if (names_features(flag) || find_option(flag).has(takes_any_value))
    return std::nullopt;
  if (chooses_cpu(flag) && info_of(compiler_).has_gnu_driver && !tests_link_flags_)
    return changes_macros(flags) ? std::nullopt : doubt_about_cpu(flag);
  const BuildResult control = build_made_up(flag);
  if (control.broke())
    return failure_of(control.last());
  const Words made_up{made_up_like(flag)};
  if (!control.ok() || !added_lines(control.compiled.step, made_up).empty() ||
      !added_lines(control.last().step, made_up).empty())
    return std::nullopt;
  if (!tests_link_flags_ && (changes_macros(flags) || changes_object(flags)))
    return std::nullopt;
  return unknown_because("this compiler takes made-up flags of that kind without a word, so it may ignore this one",
                         {control.last().step});
}

} // namespace buildprobe
