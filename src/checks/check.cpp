#include "checks/check.hpp"

#include "base/hash.hpp"
#include "model/names.hpp"

namespace buildprobe {

Words Check::all_flags() const {
  return links() ? concat(concat(compile.flags, link.flags), link.link_flags) : compile.flags;
}

std::string Check::key() const {
  Hasher hasher;
  // The number changes whenever answers that were stored may be wrong.
  hasher.add("check 2").add(BUILDPROBE_VERSION).add(name_of(compiler.language));
  hasher.add_all(compiler.launcher).add_all(compiler.program);
  for (const std::string& word : concat(compile.flags, {compile.path})) {
    if (movable_folder.empty())
      hasher.add(word);
    else
      hasher.add(replace_all(word + "/", movable_folder + "/", build_folder_placeholder));
  }
  hasher.add(compile.code).add(file_content);
  hasher.add(std::to_string(static_cast<int>(kind))).add(std::to_string(static_cast<int>(output_use)));
  if (links()) {
    hasher.add_all(link_driver().launcher).add_all(link.flags).add_all(link.link_flags).add_all(link.libraries);
    hasher.add_all(link_driver().libs).add(link.keeps_output ? "kept" : "");
  }
  return hasher.digest();
}

Check compile_check(const Compiler& compiler, CompileJob compile) {
  return {.compiler = command_of(compiler), .compile = std::move(compile)};
}

Check link_check(const Compiler& compiler, const Words& flags, std::string code, const Words& link_flags) {
  Check check = compile_check(compiler, {.flags = flags, .code = std::move(code)});
  check.last_stage = Stage::link;
  check.link = {.flags = flags, .link_flags = link_flags};
  return check;
}

ToolResult BuildResult::merged() const {
  ToolResult result = last();
  if (linked)
    result.step.output.insert(0, compiled.step.output);
  return result;
}

BuildResult build_check(Invoker& invoker, const Check& check, const LinkCondition& wants_link) {
  BuildResult result{invoker.compile(check.compiler, check.compile)};
  if (!result.ok() || !check.links() || (wants_link && !wants_link(result.compiled)))
    return result;
  LinkJob link = check.link;
  link.inputs = {result.compiled.artifact};
  link.keeps_output = link.keeps_output || check.last_stage == Stage::run;
  result.linked = invoker.link(check.link_driver(), link);
  return result;
}

RunJob run_job_of(const Check& check, Artifact program, const Settings& settings) {
  return {.program = std::move(program), .arguments = check.arguments, .timeout = settings.timeout};
}

} // namespace buildprobe
