#include "diagnose/build_dir/replay.hpp"

#include "diagnose/experiment.hpp"

namespace buildprobe {
namespace {

/// The list that ends in the check's tested flags.
Words& flags_under_test(Check& check) {
  return check.kind == CheckKind::linker_flag ? check.link.flags : check.compile.flags;
}

} // namespace

Check setting_of(Check check) {
  Words& flags = flags_under_test(check);
  flags.resize(flags.size() - check.tested_flags.size());
  check.tested_flags.clear();
  return check;
}

Replay::Replay(Invoker& invoker, Executor& executor, const BuildSystem& system, const Compiler& compiler,
               const Check& check)
    : invoker_(invoker), executor_(executor), system_(system), compiler_(compiler), check_(check) {}

Check Replay::without(const Words& removed) const {
  Check check = setting_of(check_);
  check.compiler = command_of(compiler_);
  for (Words* flags : {&check.compile.flags, &check.link.flags})
    *flags = concat(compiler_.arguments, flags_except(*flags, removed));
  check.link.link_flags = flags_except(check.link.link_flags, removed);
  check.tested_flags = check_.tested_flags;
  append(flags_under_test(check), check.tested_flags);
  return check;
}

Replayed Replay::run(const Words& removed, bool insist_on_link) const {
  Check check = without(removed);
  if (insist_on_link && !check.links())
    check.last_stage = Stage::link;
  const ToolResult built = build_check(invoker_, check).merged();
  if (built.broke())
    return {std::nullopt, built.step};
  if (!built.ok())
    return {false, built.step};
  if (check.kind == CheckKind::compiler_flag || check.kind == CheckKind::linker_flag)
    return {!system_.takes_for_refusal(built.step.output), built.step};
  if (check.last_stage != Stage::run)
    return {true, built.step};
  if (!executor_.obstacle().empty())
    return {std::nullopt, built.step};
  return {executor_.run(run_job_of(check, built.artifact, invoker_.settings())).succeeded(), built.step};
}

std::string Replay::shell_script() const {
  const Check check = without({});
  std::optional<Words> link_flags;
  if (check.links())
    link_flags = concat(check.link.flags, check.link.link_flags);
  return script_for(compiler_, check.compile.code, check.compile.flags, link_flags);
}

} // namespace buildprobe
