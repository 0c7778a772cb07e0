#include "probe/programs/probe_controls.hpp"

#include "model/language.hpp"
#include "probe/controls.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

bool is_linked(const ProbeContext& context, const Probe& probe) {
  return probe.stage >= Stage::link && context.can_link();
}

/// An instruction set calls no library, and a payload is linked just as the build would link it.
bool is_decided_by_link(const ProbeContext& context, const Probe& probe) {
  return probe.kind == ProbeKind::feature && is_linked(context, probe);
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
  if (is_decided_by_link(context, probe))
    return strict_link_flags(context, compiler, flags).value_or(flags);
  if (is_linked(context, probe) || probe.stage == Stage::preprocess || !info_of(compiler).has_gnu_driver)
    return flags;
  // Control-flow integrity is a sanitizer that needs it.
  if (has_role(flags.compile, FlagRole::link_time_optimisation))
    flags.compile = without_roles(flags.compile, {FlagRole::link_time_optimisation, FlagRole::sanitizer});
  // A wrapper may add it where we cannot see.
  if (build_check(context.invoker, assembler_control(compiler, flags.compile).made_up).ok())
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
  if (is_decided_by_link(context, probe))
    return distrust(context, link_control(compiler, flags), {.passed = true});
  const bool rests_on_assembler =
      depth == Depth::object && !is_linked(context, probe) && info_of(compiler).has_gnu_driver;
  return distrust(context,
                  rests_on_assembler ? assembler_control(compiler, flags.compile)
                                     : compile_control(compiler, flags.compile, depth),
                  {.passed = true});
}

} // namespace buildprobe
