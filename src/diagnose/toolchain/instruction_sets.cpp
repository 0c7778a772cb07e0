// Instruction sets that the compiler has and the assembler or the CPU has not.
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "probe/engine.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

Results ask_variant(const ToolchainUnderTest& tested, const Toolchain& toolchain, const Words& questions) {
  return Engine(tested.invoker, toolchain, tested.catalog, tested.executor).answer(questions);
}

bool has_separate_assembler(const Compiler& compiler) {
  return compiler.id == "gcc" || has_word(compiler.user_flags(), "-fno-integrated-as") ||
         has_word(compiler.user_flags(), "-no-integrated-as");
}

/// The first line of `as --version`, with the path.
std::string assembler_identity(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const ToolResult asked = tested.invoker.query(compiler, concat(compiler.user_flags(), {"-print-prog-name=as"}));
  const std::optional<fs::path> program = find_program(trim(asked.printed));
  if (!program)
    return {};
  const Outcome version = tested.invoker.execute({.words = {path_text(*program), "--version"}});
  return path_text(*program) + ": " + version.output.substr(0, version.output.find('\n')) + "\n";
}

} // namespace

std::vector<Words> other_assemblers(const Compiler& compiler) {
  std::vector<Words> ways;
  if (compiler.id != "gcc")
    ways.push_back({"-fintegrated-as"});
  Words folders = split_search_path(environment_variable("PATH").value_or(""));
  append_new(folders, {"/usr/" + compiler.triple + "/bin"});
  for (const std::string& folder : folders)
    if (file_state(folder + "/as").executable)
      ways.push_back({"-B" + folder});
  return ways;
}

Findings check_assembler(const ToolchainUnderTest& tested) {
  const auto found = tested.toolchain.compilers.find(Language::c);
  if (found == tested.toolchain.compilers.end() || !has_separate_assembler(found->second))
    return {};
  const Compiler& compiler = found->second;
  Words questions;
  for (const auto& [id, probe] : tested.catalog.probes)
    if (probe.kind == ProbeKind::instruction_set && applies_to(probe, compiler.target))
      questions.push_back(id);
  // Assembling decides it, so nothing is linked or run.
  const auto assembled = [&](const Compiler& variant, const Words& ids) {
    Toolchain toolchain = tested.with(variant);
    toolchain.request.compile_only = true;
    return ask_variant(tested, toolchain, ids);
  };
  const Results results = assembled(compiler, questions);
  Words refused;
  for (const auto& [id, result] : results)
    // A malformed operand is the compiler's fault, as in MinGW's AMX intrinsics, and no newer assembler would take it.
    if (result.cause == Cause::assembler_rejects && !contains(result.reason, "is not a valid"))
      refused.push_back(id);
  if (refused.empty())
    return {};
  const Result& first = results.at(refused.front());
  Finding finding{.code = "old-assembler",
                  .message = "The assembler is older than the compiler, " + compiler.id + " " + compiler.version +
                             ": it refuses the code for " + listing(refused, 8) +
                             ", although the compiler takes the flags (stage: assembler)",
                  .fix = "Install newer binutils, or point the compiler at them with -B",
                  .evidence = assembler_identity(tested, compiler) +
                              (first.evidence.empty() ? first.reason : excerpt(first.evidence.back().output, 6)),
                  .reproduce = check_command(tested, compiler, {refused.front()})};
  const FaultTest refuses = [&](const Compiler& variant) {
    return assembled(variant, {refused.front()}).at(refused.front()).builds != Builds::yes;
  };
  if (!blame_flags(finding, compiler, refuses))
    try_adding(finding, compiler, other_assemblers(compiler), refuses);
  return {finding};
}

Findings check_cpu(const ToolchainUnderTest& tested, const std::string& baseline) {
  if (!tested.executor.obstacle().empty() || !tested.toolchain.compilers.contains(Language::c))
    return {};
  for (const Compiler& compiler : tested.compilers()) {
    const Words flags = compiler.user_flags();
    const auto sets_cpu = [](const Words& group) { return starts_with_any(group[0], {"-m", "/arch:"}); };
    if (filter_flags(flags, sets_cpu).empty() || (tested.runs_directly() && has_word(flags, "-march=native")))
      continue;
    // Each feature is tried alone, so that one that is missing does not fail the others.
    const Compiler& c = tested.toolchain.compilers.at(Language::c);
    const Words cpu_flags = without_roles(filter_flags(c.user_flags(), sets_cpu), {FlagRole::selects_toolchain});
    const Toolchain plain = tested.with(tested.identify(without_flags(c, cpu_flags)));
    Words lacking;
    for (const auto& [id, result] : ask_variant(tested, plain, targeted_features(tested.catalog, compiler)))
      if (result.runs == Runs::no)
        lacking.push_back(id);
    if (lacking.empty())
      continue;
    const bool is_intended = !baseline.empty();
    Finding finding{.code = "cpu-lacks-feature",
                    .severity = is_intended ? Severity::note : Severity::warning,
                    .evidence = "this CPU cannot run " + join(lacking, " "),
                    .reproduce =
                        check_command(tested, plain.compilers.at(Language::c), {"runs(" + lacking.front() + ")"})};
    blame_flags(finding, compiler, [&](const Compiler& variant) {
      const Words targeted = targeted_features(tested.catalog, tested.identify(variant));
      return std::any_of(lacking.begin(), lacking.end(), [&](const std::string& id) { return has_word(targeted, id); });
    });
    finding.message =
        "The flags let all code use " + listing(lacking, 6) +
        ", which this CPU lacks: tests and generators may die of an illegal instruction here (stage: CPU)";
    return {finding};
  }
  return {};
}

} // namespace buildprobe
