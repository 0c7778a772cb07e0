#include "checks/answer.hpp"

#include "base/record.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Many checks make the same object and differ only in warnings and definitions, which a build passes to the link too.
/// Without those their links are equal, and the invoker does an equal link once.
Words without_compile_flags(const LinkJob& link) {
  if (has_role(concat(link.flags, link.link_flags), FlagRole::link_time_optimisation))
    return link.flags;
  return filter_flags(link.flags, [](const Words& group) { return !is_only_for_compiles(group); });
}

/// The link's flags may hold a warning option that the compile lacks, and that the driver would reject.
bool compile_has_all_compile_flags(const Check& check) {
  const Words dropped = filter_flags(check.link.flags, is_only_for_compiles);
  return std::all_of(dropped.begin(), dropped.end(),
                     [&](const std::string& word) { return has_word(check.compile.flags, word); });
}

/// As with `-Wl,--version`. What that means is for the build system to say.
bool lacks_only_its_file(const ToolResult& result) {
  return !result.ok() && result.step.end == describe_end({.end = Outcome::End::exited});
}

} // namespace

Answer passed_in_batch() { return {.builds = true, .compiles = true, .source = Answer::Source::batch}; }

std::string encode_answer(const Answer& answer) {
  const auto yes_or_no = [](bool value) { return value ? "yes" : "no"; };
  return encode_record({yes_or_no(answer.builds), yes_or_no(answer.compiles), answer.compile_messages,
                        answer.link_messages, answer.program, answer.output_key});
}

std::optional<Answer> decode_answer(std::string_view bytes) {
  enum Field { builds, compiles, compile_messages, link_messages, program, output_key, count };
  std::optional<Words> fields = decode_record(bytes);
  if (!fields || fields->size() != count)
    return std::nullopt;
  const auto take = [&](Field field) { return std::move((*fields)[field]); };
  return Answer{take(builds) == "yes", take(compiles) == "yes", take(compile_messages), take(link_messages),
                take(program),         Answer::Source::cache,   take(output_key)};
}

Inputs inputs_of(Invoker& invoker, const Check& check) {
  Inputs compile = invoker.inputs_of(check.compiler, check.compile);
  if (!compile.known())
    return compile;
  for (auto& [label, digest] : compile.fingerprint)
    if (!check.movable_folder.empty() && label.starts_with(check.movable_folder + "/"))
      label.replace(0, check.movable_folder.size(), build_folder_placeholder);
  // One digest for each stage: a configure has hundreds of checks, each of which would list a hundred files.
  Inputs all{{{"the compile's files and tools", digest_of_fingerprint(compile.fingerprint)}}};
  if (!check.links())
    return all;
  const Inputs link = invoker.inputs_of(
      check.link_driver(), LinkJob{without_compile_flags(check.link), check.link.link_flags, check.link.libraries});
  all.fingerprint.emplace_back("the link's files and tools", digest_of_fingerprint(link.fingerprint));
  all.obstacle = link.obstacle;
  return all;
}

std::optional<Answer> answer_alone(Invoker& invoker, const Check& check) {
  Check shared = check;
  // Flags may be dropped from the link only once the compiler has accepted them without a word.
  const auto share_link = [&](const ToolResult& compiled) {
    if (compiled.step.output.empty() && compile_has_all_compile_flags(check))
      shared.link.flags = without_compile_flags(check.link);
    return true;
  };
  const BuildResult result = build_check(invoker, shared, share_link);
  if (result.broke() || lacks_only_its_file(result.last()))
    return std::nullopt;
  Answer answer{
      .builds = result.ok(), .compiles = result.compiled.ok(), .compile_messages = result.compiled.step.output};
  if (result.linked) {
    answer.link_messages = result.linked->step.output;
    if (result.ok() && result.linked->artifact.bytes)
      answer.program = *result.linked->artifact.bytes;
  }
  return answer;
}

} // namespace buildprobe
