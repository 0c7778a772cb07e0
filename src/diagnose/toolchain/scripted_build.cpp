#include "diagnose/toolchain/scripted_build.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "toolchain/webassembly.hpp"

#include <algorithm>

namespace buildprobe {

Artifact ScriptedBuild::record(const ToolResult& result) {
  add_command(quote_command(result.step.command));
  ok_ = result.ok();
  messages_ = result.step.output;
  if (result.broke() || (!ok_ && trim(messages_).empty()))
    messages_ += result.step.end;
  return result.artifact;
}

Artifact ScriptedBuild::compile(const Compiler& compiler, const Words& flags, const std::string& name,
                                const std::string& source) {
  if (!ok_)
    return {};
  const Dialect& dialect = dialect_of(compiler);
  ToolResult compiled =
      tested_.invoker.compile(compiler, {.flags = concat(flags, dialect.quiet_flags()), .code = source});
  const std::string object = "probe-" + name + dialect.object_suffix();
  std::replace(compiled.step.command.begin(), compiled.step.command.end(), compiled.artifact.name, object);
  compiled.artifact.name = object;
  add_command(command_writing(source, source_name(compiler.language)));
  return record(compiled);
}

Artifact ScriptedBuild::link(const Compiler& compiler, LinkJob job) {
  if (!ok_)
    return {};
  job.keeps_output = true;
  return record(tested_.invoker.link(compiler, job));
}

Artifact ScriptedBuild::archive(const Words& ar, const Words& ranlib, const std::vector<Artifact>& objects) {
  if (!ok_)
    return {};
  const std::string name = "probe.a";
  Invocation invocation{.stage = Stage::link,
                        .words = concat(ar, {"cr", name}),
                        .context = tested_.toolchain.request.context,
                        .files = objects,
                        .output = name};
  for (const Artifact& object : objects)
    invocation.words.push_back(object.name);
  add_command("rm -f " + name);
  Artifact archive = record(tested_.invoker.run(invocation));
  if (!ok_ || ranlib.empty())
    return archive;
  invocation.words = concat(ranlib, {name});
  invocation.files.push_back(archive);
  return record(tested_.invoker.run(invocation));
}

void ScriptedBuild::run(const Artifact& program, const std::vector<Artifact>& libraries) {
  if (!ok_)
    return;
  const Outcome outcome =
      tested_.executor.run({.program = program, .libraries = libraries, .timeout = tested_.invoker.settings().timeout});
  add_command(quote_command(concat(runner_command(tested_.toolchain), {"./" + program.name})));
  ok_ = outcome.succeeded();
  messages_ = format_text("{}{}{}", outcome.output, outcome.errors, describe_end(outcome));
}

LinkJob link_as_builds_do(const ToolchainUnderTest& tested, const Compiler& compiler, std::vector<Artifact> inputs) {
  if (tested.toolchain.request.ldflags_follow_objects)
    return {.flags = compiler.user_flags(), .link_flags = compiler.link_flags, .inputs = std::move(inputs)};
  return {.flags = concat(compiler.user_flags(), compiler.ldflags()),
          .link_flags = compiler.libs,
          .inputs = std::move(inputs)};
}

} // namespace buildprobe
