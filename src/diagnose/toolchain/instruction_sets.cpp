// Instruction sets that the compiler has and the assembler or the CPU has not.
//
// Neither gap shows in a trivial program. A new compiler with old binutils takes a flag, and fails only on code that
// uses the new instructions; code built for a newer CPU dies only when it reaches one. So both passes ask the
// instruction-set probes, which do use them, and read why they fail.
#include "base/format.hpp"
#include "base/host.hpp"
#include "diagnose/toolchain/cpu_flags.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "probe/engine.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/symptoms.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The message is the only place that lists them, so it names more than `features_in_message`.
constexpr std::size_t refused_probes_in_message = 8;

Results ask_variant(const ToolchainUnderTest& tested, const Toolchain& toolchain, const Words& questions) {
  return Engine(tested.invoker, toolchain, tested.catalog, tested.executor).answer(questions);
}

Words instruction_sets_of_target(const ToolchainUnderTest& tested) {
  Words ids;
  for (const auto& [id, probe] : tested.catalog.probes)
    if (probe.kind == ProbeKind::instruction_set && applies_to(probe, tested.toolchain.target))
      ids.push_back(id);
  return ids;
}

/// Nothing is linked or run.
Results assembled(const ToolchainUnderTest& tested, const Compiler& variant, const Words& ids) {
  Toolchain toolchain = tested.with(variant);
  toolchain.request.compile_only = true;
  return ask_variant(tested, toolchain, ids);
}

bool has_separate_assembler(const Compiler& compiler) {
  return info_of(compiler).has_external_assembler || has_word(compiler.user_flags(), "-fno-integrated-as") ||
         has_word(compiler.user_flags(), "-no-integrated-as");
}

/// The first line of `as --version`, with the path.
std::string assembler_identity(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const ToolResult asked = tested.invoker.query(compiler, concat(compiler.user_flags(), {"-print-prog-name=as"}));
  const std::optional<fs::path> program = find_program(trim(asked.printed), compiler.context);
  if (!program)
    return {};
  const Outcome version =
      tested.invoker.execute({.words = {path_text(*program), "--version"}, .inherited = compiler.context.environment});
  return format_text("{}: {}\n", path_text(*program), version.output.substr(0, version.output.find('\n')));
}

} // namespace

std::vector<Words> other_assemblers(const Compiler& compiler) {
  std::vector<Words> ways;
  if (!info_of(compiler).has_external_assembler)
    ways.push_back({"-fintegrated-as"});
  Words folders = split_search_path(compiler.context.environment.get("PATH").value_or(""));
  append_new(folders, {format_text("/usr/{}/bin", compiler.triple)}); // Where cross binutils are installed.
  for (const std::string& folder : folders)
    if (file_state(compiler.context.resolve(folder + "/as")).executable)
      ways.push_back({"-B" + folder});
  return ways;
}

Results ask_instruction_sets_under_cpu_flags(const ToolchainUnderTest& tested) {
  const std::vector<Compiler> compilers = tested.compilers();
  const auto has_cpu_flags = [](const Compiler& compiler) {
    return !filter_flags(compiler.flags, is_cpu_flag).empty();
  };
  if (!tested.toolchain.compilers.contains(Language::c) ||
      std::none_of(compilers.begin(), compilers.end(), has_cpu_flags))
    return {};
  return assembled(tested, compilers.front(), instruction_sets_of_target(tested));
}

Findings check_assembler(const ToolchainUnderTest& tested) {
  const auto found = tested.toolchain.compilers.find(Language::c);
  if (found == tested.toolchain.compilers.end() || !has_separate_assembler(found->second))
    return {};
  return find_old_assembler(tested, assembled(tested, found->second, instruction_sets_of_target(tested)));
}

Findings find_old_assembler(const ToolchainUnderTest& tested, const Results& results) {
  const auto found = tested.toolchain.compilers.find(Language::c);
  if (found == tested.toolchain.compilers.end() || !has_separate_assembler(found->second))
    return {};
  const Compiler& compiler = found->second;
  const Words instruction_sets = instruction_sets_of_target(tested);
  Words refused;
  for (const auto& [id, result] : results)
    // A malformed operand is the compiler's fault, as in MinGW's AMX intrinsics, and no newer assembler would take it.
    if (has_word(instruction_sets, id) && result.cause == Cause::assembler_rejects &&
        !reports_malformed_operand(result.reason))
      refused.push_back(id);
  if (refused.empty())
    return {};
  const Result& first = results.at(refused.front());
  std::string refusal = first.reason;
  if (!first.evidence.empty())
    refusal = excerpt(first.evidence.back().output, lines_of_first_error);
  Finding finding{.code = "old-assembler",
                  .message = format_text("The assembler is older than the compiler, {} {}: it refuses the code for {}, "
                                         "although the compiler takes the flags (stage: assembler)",
                                         compiler.id, compiler.version, listing(refused, refused_probes_in_message)),
                  .fix = old_assembler_fix,
                  .evidence = assembler_identity(tested, compiler) + refusal,
                  .reproduce = check_command(tested, compiler, {refused.front()})};
  const FaultTest refuses = [&](const Compiler& variant) {
    return assembled(tested, variant, {refused.front()}).at(refused.front()).builds != Builds::yes;
  };
  if (!blame_setting(finding, compiler, refuses))
    try_adding(finding, compiler, other_assemblers(compiler), refuses);
  return {finding};
}

Findings check_cpu(const ToolchainUnderTest& tested, const std::string& baseline) {
  if (!tested.executor.obstacle().empty() || !tested.toolchain.compilers.contains(Language::c))
    return {};
  for (const Compiler& compiler : tested.standalone_compilers()) {
    const Words flags = compiler.user_flags();
    const auto sets_cpu = [](const Words& group) { return starts_with_any(group[0], {"-m", "/arch:"}); };
    if (filter_flags(flags, sets_cpu).empty() || (tested.runs_directly() && has_word(flags, "-march=native")))
      continue;
    // The probes, which are C, are built without the user's CPU flags. With them, each could use any of the enabled
    // instruction sets, and one that the CPU lacks would fail them all.
    const Compiler& c = tested.toolchain.compilers.at(Language::c);
    const Words cpu_flags = without_roles(filter_flags(c.user_flags(), sets_cpu), {FlagRole::selects_toolchain});
    const Toolchain plain = tested.with(tested.identify(without_flags(c, cpu_flags)));
    Words lacking;
    for (const auto& [id, result] : ask_variant(tested, plain, targeted_features(tested.catalog, compiler)))
      if (result.runs == Runs::no)
        lacking.push_back(id);
    if (lacking.empty())
      continue;
    // Whoever names a baseline builds for other machines on purpose.
    const Severity severity = baseline.empty() ? Severity::warning : Severity::note;
    Finding finding{.code = "cpu-lacks-feature",
                    .severity = severity,
                    .evidence = "this CPU cannot run " + join(lacking, " "),
                    .reproduce = check_command(tested, plain.compilers.at(Language::c),
                                               {format_text("runs({})", lacking.front())})};
    blame_flags(finding, compiler, [&](const Compiler& variant) {
      const Words targeted = targeted_features(tested.catalog, tested.identify(variant));
      return std::any_of(lacking.begin(), lacking.end(), [&](const std::string& id) { return has_word(targeted, id); });
    });
    finding.message = format_text("The flags let all code use {}, which this CPU lacks: tests and generators may die "
                                  "of an illegal instruction here (stage: CPU)",
                                  listing(lacking, features_in_message));
    return {finding};
  }
  return {};
}

} // namespace buildprobe
