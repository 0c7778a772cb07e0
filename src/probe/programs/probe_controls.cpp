#include "probe/programs/probe_controls.hpp"

#include "model/language.hpp"
#include "probe/controls.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/sources.hpp"

namespace buildprobe {
namespace {

bool is_linked(const ProbeContext& context, const Probe& probe) {
  return probe.stage >= Stage::link && context.can_link();
}

/// An instruction set calls no library, and a payload is linked just as the build would link it.
bool is_decided_by_link(const ProbeContext& context, const Probe& probe) {
  return probe.kind == ProbeKind::feature && is_linked(context, probe);
}

/// A probe that forbids warnings gets those that the compiler gives by default, and gets them from the compile.
Words with_default_warnings(const Compiler& compiler, Words flags) {
  flags = without_roles(flags, {FlagRole::enables_warning, FlagRole::hides_warning, FlagRole::makes_errors});
  if (has_role(flags, FlagRole::link_time_optimisation))
    flags = without_roles(flags, {FlagRole::link_time_optimisation, FlagRole::sanitizer});
  append_new_flags(flags, concat(info_of(compiler).no_error_flags, info_of(compiler).complaint_flags));
  return flags;
}

/// Nothing if code that every compiler warns of draws a warning. A wrapper may hide them all.
std::optional<Result> distrust_silence(const ProbeContext& context, const Compiler& compiler, const Words& flags) {
  // Flang lets a macro be redefined in silence, and not every C compiler has #warning.
  const char* fault = compiler.language == Language::fortran
                          ? "#warning drawn on purpose\n"
                          : "#define BUILDPROBE_TWICE 1\n#define BUILDPROBE_TWICE 2\n";
  const std::string code = fault + info_of(compiler.language).trivial_unit;
  const ToolResult control = context.invoker.compile(compiler, {.flags = flags, .code = code});
  if (control.broke())
    return failure_of(control);
  if (!control.ok() || !first_source_warning(control.step.output).empty())
    return std::nullopt;
  return unknown_because("it forbids warnings, and with this toolchain and these flags not even faulty code draws one",
                         {control.step});
}

} // namespace

Purpose purpose_of(const Probe& probe) {
  return probe.kind == ProbeKind::payload ? Purpose::payload : Purpose::feature;
}

BaseFlags probe_flags(const ProbeContext& context, const Probe& probe, Language language) {
  const Compiler& compiler = context.compiler(language);
  BaseFlags flags = base_flags(purpose_of(probe), compiler, context.toolchain);
  if (!is_standalone(language))
    return flags;
  if (probe.forbid_warnings)
    flags.compile = with_default_warnings(compiler, flags.compile);
  if (is_decided_by_link(context, probe))
    return strict_link_flags(context, compiler, flags).value_or(flags);
  if (is_linked(context, probe) || probe.stage == Stage::preprocess || !info_of(compiler).has_gnu_driver)
    return flags;
  // Control-flow integrity is a sanitizer that needs it.
  if (has_role(flags.compile, FlagRole::link_time_optimisation))
    flags.compile = without_roles(flags.compile, {FlagRole::link_time_optimisation, FlagRole::sanitizer});
  // A wrapper may add it where we cannot see.
  if (is_c_or_cxx(language) && build_check(context.invoker, assembler_control(compiler, flags.compile).made_up).ok())
    flags.compile.emplace_back("-fno-lto");
  return flags;
}

std::optional<Result> distrust_build(const ProbeContext& context, const Probe& probe, const Result& result) {
  if (probe.kind == ProbeKind::driver || !is_standalone(probe.language))
    return std::nullopt;
  const Compiler& compiler = context.compiler(probe.language);
  const BaseFlags flags = probe_flags(context, probe, probe.language);
  const Depth depth = probe.stage == Stage::preprocess ? Depth::preprocess : Depth::object;
  // A payload that fails under the user's own flags is a "no" whose culprits are looked for.
  if (result.builds == Builds::no && probe.kind != ProbeKind::payload) {
    const bool failed_to_link = !result.evidence.empty() && result.evidence.back().stage == Stage::link;
    return distrust(context,
                    failed_to_link ? link_control(compiler, flags) : compile_control(compiler, flags.compile, depth),
                    {.failed = true});
  }
  if (result.builds != Builds::yes)
    return std::nullopt;
  if (probe.forbid_warnings)
    if (std::optional<Result> doubt = distrust_silence(context, compiler, flags.compile))
      return doubt;
  if (is_decided_by_link(context, probe))
    return distrust(context, link_control(compiler, flags), {.passed = true});
  const bool rests_on_assembler = depth == Depth::object && !is_linked(context, probe) &&
                                  info_of(compiler).has_gnu_driver && is_c_or_cxx(probe.language);
  return distrust(context,
                  rests_on_assembler ? assembler_control(compiler, flags.compile)
                                     : compile_control(compiler, flags.compile, depth),
                  {.passed = true});
}

} // namespace buildprobe
