#include "checks/answer.hpp"

#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// Leaves out the flags that only the compiler proper reads. Many checks make the same object and differ in these
/// alone, and the invoker does an equal link once. Sound only where the compiler accepted them.
LinkJob without_compiler_flags(LinkJob job) {
  const auto all = concat(job.flags, job.link_flags);
  if (has_role(all, FlagRole::link_time_optimisation))
    return job;
  job.flags = filter_flags(job.flags, [](const Words& group) {
    const auto& flag = group.front();
    const bool warning = flag.starts_with("-W") && flag.find(',') == std::string::npos && flag != "-Werror" &&
                         flag != "-Wno-error" &&
                         !contains_any(flag, {"command-line", "everything", "option", "ld-path"});
    return !warning && !flag.starts_with("-D");
  });
  return job;
}

} // namespace

std::string encode_answer(const Answer& answer) {
  std::string bytes = answer.builds ? "builds" : answer.compiles ? "compiles" : "fails";
  for (const auto* messages : {&answer.compile_messages, &answer.link_messages, &answer.output_key})
    bytes += '\0' + replace_all(*messages, std::string(1, '\0'), " ");
  return bytes + '\0' + answer.program;
}

std::optional<Answer> decode_answer(std::string_view bytes) {
  Words fields;
  while (fields.size() < 4) {
    const auto end = bytes.find('\0');
    if (end == std::string_view::npos)
      return std::nullopt;
    fields.emplace_back(bytes.substr(0, end));
    bytes.remove_prefix(end + 1);
  }
  return Answer{fields[0] == "builds", fields[0] != "fails",  fields[1], fields[2],
                std::string(bytes),    Answer::Source::cache, fields[3]};
}

std::optional<std::string> dependencies_of(Invoker& invoker, const Build& build) {
  auto compile = invoker.dependencies(build.compiler, build.compile, build.movable_folder);
  if (!compile || !build.link)
    return compile;
  const auto link = invoker.dependencies(build.linker, without_compiler_flags(*build.link));
  return link ? std::optional(*compile + *link) : std::nullopt;
}

std::optional<Answer> answer_alone(Invoker& invoker, const Build& build) {
  const auto object = invoker.compile(build.compiler, build.compile);
  if (object.broke())
    return std::nullopt;
  Answer answer{object.ok(), object.ok(), object.step.output};
  if (!object.ok() || !build.link)
    return answer;

  auto job = *build.link;
  job.inputs = {object.artifact};
  // CMAKE_EXE_LINKER_FLAGS may hold warning flags that the compiler has not seen.
  const bool all_seen = std::all_of(job.flags.begin(), job.flags.end(), [&](const std::string& flag) {
    return !starts_with_any(flag, {"-W", "-D"}) || flag.starts_with("-Wl,") || has_word(build.compile.flags, flag);
  });
  const auto program =
      invoker.link(build.linker, all_seen && object.step.output.empty() ? without_compiler_flags(job) : job);
  if (program.broke())
    return std::nullopt;
  answer.builds = program.ok();
  answer.link_messages = program.step.output;
  if (program.ok() && program.artifact.bytes)
    answer.program = *program.artifact.bytes;
  return answer;
}

} // namespace buildprobe::cmake
