// Attributes hide in macros and behind #if, so sources are preprocessed as the build would. The compiler's headers of
// intrinsics name every target there is; line markers tell them from the project's text.
#include "verify/target_attributes.hpp"

#include "base/format.hpp"
#include "diagnose/log/line_stream.hpp"
#include "exec/parallel.hpp"
#include "toolchain/flags.hpp"
#include "verify/readers/readers.hpp"
#include "verify/source_tree.hpp"

#include <algorithm>

namespace buildprobe::verify {
namespace {

constexpr std::size_t most_preprocessed_sources = 200;

bool bears_on_preprocessing(const Words& group) {
  return bears_on_target(group) || role_of(group) == FlagRole::standard ||
         starts_with_any(group.front(), {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-O"}) ||
         group.front() == "-include";
}

bool may_request_target(const std::string& text) {
  return contains(text, "target") && contains_any(text, {"_attribute_", "gnu::target", "pragma", "Pragma"}) &&
         contains_any(text, {"target(", "target (", "target__", "target_clones", "target_version", "GCC target"});
}

/// Nothing if the source cannot be preprocessed, as when it includes a header that the build has yet to make.
std::optional<Words> preprocessed_requests(const CompileUnit& unit, CommandRunner& runner) {
  Words requests;
  bool is_system = false;
  LineSplitter lines([&](std::string_view line, std::uint64_t) {
    if (line.starts_with("# "))
      is_system = contains(line.substr(line.rfind('"') + 1), " 3") && contains(line, "\"");
    else if (!is_system)
      append_new(requests, target_requests(line));
  });
  const Compiler compiler = compiler_of(unit);
  const Words flags = filter_flags(compiler.arguments, bears_on_preprocessing);
  const ScratchFolder scratch;
  const Outcome outcome = runner.run(
      {.words = concat(concat(compiler.program, anchor_paths(flags, unit.folder)), {"-w", "-E", unit.source}),
       .folder = scratch.path(),
       .on_output = [&](std::string_view text) { lines.add(text); }});
  lines.finish();
  if (!outcome.succeeded())
    return std::nullopt;
  return requests;
}

/// The flags that mean what a request does.
Words flags_for_request(std::string_view request, const Target& target) {
  Words flags;
  const bool is_arm = target.arch == "aarch64";
  std::string extensions;
  for (std::string_view part : split(request, ',')) {
    part = trim(part);
    if (is_arm && !contains(part, "="))
      extensions += (part.starts_with('+') ? "" : "+") + std::string(part);
    else
      flags.push_back("-m" + std::string(part));
  }
  if (extensions.empty())
    return flags;
  if (flags.empty())
    flags.emplace_back("-march=armv8.2-a");
  flags.back() += extensions;
  return flags;
}

} // namespace

Words target_requests(std::string_view line) {
  Words requests;
  for (std::size_t at = line.find("target"); at != std::string_view::npos; at = line.find("target", at + 1)) {
    const std::string_view before = trim(line.substr(0, at));
    std::string_view rest = line.substr(at);
    const std::size_t quote = rest.find('"');
    const std::string opening = replace_all(replace_all(rest.substr(0, quote), " ", ""), "__", "");
    const bool is_pragma = before.ends_with("GCC");
    if (quote == std::string_view::npos || (!is_pragma && !contains_any(before, {"_attribute", "gnu", "clang"})) ||
        !is_one_of(opening, {"target", "target(", "target_clones(", "target_version("}))
      continue;
    rest = rest.substr(quote, rest.find(')', quote) - quote);
    // Strings that follow each other are one, and commas separate features between strings as within them.
    const std::string request = replace_all(replace_all(rest, "\"", ""), " ", "");
    if (opening != "target_clones(")
      requests.push_back(request);
    else
      for (const std::string_view clone : split(request, ','))
        requests.emplace_back(clone);
  }
  std::erase(requests, "default");
  return requests;
}

AttributedCode find_attributed_code(Examination& examination, const std::vector<JudgedUnit>& units) {
  if (!any_source(examination.build, may_request_target))
    return {};
  AttributedCode code;
  std::vector<JudgedUnit> candidates = units;
  std::erase_if(candidates, [](const JudgedUnit& one) { return one.unit->language == Language::fortran; });
  if (candidates.size() > most_preprocessed_sources) {
    std::stable_partition(candidates.begin(), candidates.end(), [](const JudgedUnit& one) {
      return contains_any(to_lower(text_or_nothing(one.unit->source)), {"target", "intrin.h", "<arm_"});
    });
    candidates.resize(most_preprocessed_sources);
    code.obstacle = format_text("the project has target attributes, and only {} sources are searched for them",
                                most_preprocessed_sources);
  }
  std::vector<std::optional<Words>> requests(candidates.size());
  parallel_for(candidates.size(), examination.meanings.jobs(), [&](std::size_t index) {
    requests[index] = preprocessed_requests(*candidates[index].unit, examination.runner);
  });
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const CompileUnit& unit = *candidates[index].unit;
    if (!requests[index])
      code.obstacle = format_text("the project has target attributes, and {} cannot be preprocessed to find them",
                                  shown_path(unit.source, examination.build.source_folder));
    for (const std::string& request : requests[index].value_or(Words{})) {
      const Meaning& meaning =
          examination.meanings.of(unit, flags_for_request(request, examination.report.toolchain.target));
      if (meaning.obstacle.empty())
        code.units.push_back({&unit, meaning.features});
      else
        code.obstacle = format_text("no flags were found that mean target(\"{}\")", request);
    }
  }
  return code;
}

} // namespace buildprobe::verify
