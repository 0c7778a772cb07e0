#include "diagnose/build_dir/replay.hpp"

#include "base/quote.hpp"
#include "diagnose/experiment.hpp"
#include "frontends/cmake/logs/reconstruct.hpp"

namespace buildprobe {

Replay::Replay(Invoker& invoker, Executor& executor, const Compiler& compiler, const RecordedCheck& check)
    : invoker_(invoker), executor_(executor), compiler_(compiler), check_(check) {}

Words Replay::compile_flags(const Words& removed) const {
  return concat(concat(compiler_.arguments, flags_except(check_.commands.compile_flags, removed)),
                check_.kind == CheckKind::compiler_flag ? check_.tested_flags : Words{});
}

LinkJob Replay::link_job(const Words& removed) const {
  return {.flags = concat(concat(compiler_.arguments, flags_except(check_.commands.link_flags, removed)),
                          check_.kind == CheckKind::linker_flag ? check_.tested_flags : Words{}),
          .link_flags = flags_except(check_.commands.libraries, removed),
          .keeps_output = check_.kind == CheckKind::source_runs};
}

Replayed Replay::run(const Words& removed, bool insist_on_link) const {
  ToolResult built = invoker_.compile(compiler_, {.flags = compile_flags(removed), .code = check_.source});
  if (built.ok() && (!check_.commands.archives || insist_on_link)) {
    const std::string compiler_output = built.step.output;
    LinkJob job = link_job(removed);
    job.inputs = {built.artifact};
    built = invoker_.link(compiler_, job);
    built.step.output.insert(0, compiler_output);
  }
  Replayed replayed{.answer = built.broke() ? std::nullopt : std::optional(built.ok()), .step = built.step};
  if (!built.ok())
    return replayed;
  if (check_.kind == CheckKind::compiler_flag || check_.kind == CheckKind::linker_flag) {
    replayed.answer = !cmake_sees_refusal(built.step.output);
  } else if (check_.kind == CheckKind::source_runs) {
    replayed.answer.reset();
    if (executor_.obstacle().empty())
      replayed.answer = executor_.run({.program = built.artifact, .timeout = invoker_.settings().timeout}).succeeded();
  }
  return replayed;
}

std::string Replay::shell_script() const {
  const LinkJob link = link_job({});
  return script_for(compiler_, check_.source, compile_flags({}),
                    check_.commands.archives ? std::nullopt : std::optional(concat(link.flags, link.link_flags)));
}

} // namespace buildprobe
