// What the compilers target under the user's flags, read from their macros.
#include "base/quote.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool same_machine(const Target& left, const Target& right) {
  const bool libc_known = left.libc != "unknown" && right.libc != "unknown";
  return left.arch == right.arch && left.os == right.os && left.endian == right.endian &&
         left.pointer_size == right.pointer_size && (!libc_known || left.libc == right.libc);
}

std::string target_in_words(const Target& target) {
  return target.arch + " " + target.os + (target.libc == "unknown" ? "" : " " + target.libc);
}

std::string macro_dump_command(const Compiler& compiler) {
  return quote_command(concat(concat(compiler.program, compiler.user_flags()),
                              {"-dM", "-E", "-x", compiler.language == Language::c ? "c" : "c++", "/dev/null"}));
}

std::string macro_search_command(const ToolchainUnderTest& tested, const Compiler& compiler,
                                 const std::string& feature) {
  std::string command = macro_dump_command(compiler) + " | grep -w";
  for (const std::string& word : split_words(tested.catalog.probes.at(feature).macro))
    if (word.starts_with('_'))
      command += " -e " + word;
  return command;
}

Words features_of(const ToolchainUnderTest& tested, const Compiler& variant) {
  return targeted_features(tested.catalog, tested.identify(variant));
}

Words words_except(Words words, const Words& others) {
  std::erase_if(words, [&](const std::string& word) { return has_word(others, word); });
  return words;
}

bool is_cpu_flag(const Words& group) {
  return role_of(group) == FlagRole::other && starts_with_any(group[0], {"-m", "/arch:", "-arch:"}) &&
         !starts_with_any(group[0], {"-mtune=", "-mllvm", "-mmacos"});
}

Compiler with_cpu_flags(const Compiler& compiler, const Words& flags) {
  Compiler variant = without_flags(compiler, filter_flags(compiler.user_flags(), is_cpu_flag));
  append(variant.flags, flags);
  return variant;
}

/// Retargets the compiler that `other` is not, by removing its flags or by adding the other's.
bool blame_target(Finding& finding, const ToolchainUnderTest& tested, const Compiler& compiler, const Compiler& other) {
  const FaultTest differs = [&](const Compiler& variant) {
    return !same_machine(tested.identify(variant).target, other.target);
  };
  if (!blame_flags(finding, compiler, differs))
    return false;
  finding.fix += compiler.language == Language::c ? " from the C flags, or give it to C++ too"
                                                  : " from the C++ flags, or give it to C too";
  return true;
}

void try_sibling(Finding& finding, const ToolchainUnderTest& tested, const Compiler& c, Compiler cxx) {
  for (const Words& command : sibling_commands(concat(c.program, c.arguments), Language::cxx)) {
    std::string missing;
    const Compiler sibling = locate_compiler(Language::cxx, command, missing);
    cxx.program = sibling.program;
    cxx.arguments = sibling.arguments;
    if (missing.empty() && same_machine(tested.identify(cxx).target, c.target)) {
      finding.fix = "Use the C compiler's sibling: CXX=" + quote_shell(quote_command(command));
      finding.fix_tested = true;
      return;
    }
  }
}

std::optional<Finding> first_cancellation(const ToolchainUnderTest& tested, const Compiler& compiler,
                                          const std::string& baseline) {
  const std::vector<Words> groups = group_flags(filter_flags(compiler.user_flags(), is_cpu_flag));
  if (groups.empty())
    return std::nullopt;
  const Words kept = targeted_features(tested.catalog, compiler);
  const Words baseline_flags = baseline.empty() ? Words{} : tested.catalog.baselines.at(baseline).flags;
  Words flags;
  Words had = features_of(tested, with_cpu_flags(compiler, baseline_flags));
  std::map<std::string, Words> enabled_by;
  for (const Words& group : groups) {
    append(flags, group);
    const Words has = features_of(tested, with_cpu_flags(compiler, concat(baseline_flags, flags)));
    for (const std::string& feature : words_except(has, had))
      enabled_by[feature] = group;
    Words lost = words_except(words_except(had, has), kept);
    // Choosing an older CPU than the compiler's default is no accident.
    if (contains_any(group[0], {"=", ":"}))
      std::erase_if(lost, [&](const std::string& feature) { return !enabled_by.contains(feature); });
    had = has;
    if (lost.empty())
      continue;
    const Words enabler = enabled_by[lost.front()];
    const std::string source = !enabler.empty()   ? quote_command(enabler) + " enabled"
                               : baseline.empty() ? "the compiler enables by default"
                                                  : "the baseline " + baseline + " has";
    Finding finding{.code = "cancelled-feature",
                    .message = quote_command(group) + " cancels " + listing(lost, 6) + ", which " + source,
                    .culprits = concat(enabler, group),
                    .fix = "Remove " + quote_command(group),
                    .evidence = "the compiler's macros do not show " + lost.front() + " under " +
                                quote_command(compiler.user_flags()),
                    .reproduce = macro_search_command(tested, compiler, lost.front())};
    const Words others = flags_except(filter_flags(compiler.user_flags(), is_cpu_flag), group);
    finding.fix_tested =
        has_word(features_of(tested, with_cpu_flags(compiler, concat(baseline_flags, others))), lost.front());
    return finding;
  }
  return std::nullopt;
}

} // namespace

Findings check_same_target(const ToolchainUnderTest& tested) {
  const std::vector<Compiler> compilers = tested.compilers();
  if (compilers.size() < 2 || same_machine(compilers[0].target, compilers[1].target) ||
      compilers[0].target.arch == "unknown" || compilers[1].target.arch == "unknown")
    return {};
  const Compiler& c = compilers[0];
  const Compiler& cxx = compilers[1];
  Finding finding{
      .code = "different-targets",
      .severity = Severity::error,
      .message = "The C compiler targets " + target_in_words(c.target) + " and the C++ compiler " +
                 target_in_words(cxx.target) + ", so their objects do not belong in one program",
      .fix = "Set CC and CXX to compilers of one toolchain, with the same target flags",
      .evidence = quote_command(concat(c.program, c.user_flags())) + ": " + target_in_words(c.target) + "\n" +
                  quote_command(concat(cxx.program, cxx.user_flags())) + ": " + target_in_words(cxx.target),
      .reproduce = "diff <(" + macro_dump_command(c) + " | sort) <(" + macro_dump_command(cxx) + " | sort)"};
  if (!blame_target(finding, tested, c, cxx) && !blame_target(finding, tested, cxx, c))
    try_sibling(finding, tested, c, cxx);
  return {finding};
}

Findings check_baseline(const ToolchainUnderTest& tested, const std::string& baseline) {
  Words allowed = baseline_features(tested.catalog, baseline);
  const Baseline& level = tested.catalog.baselines.at(baseline);
  Findings findings;
  for (const Compiler& compiler : tested.compilers()) {
    if (!has_word(level.arch, compiler.target.arch) ||
        words_except(targeted_features(tested.catalog, compiler), allowed).empty())
      continue;
    if (compiler.dialect == DialectId::gnu && !level.flags.empty())
      append_new(allowed, features_of(tested, with_cpu_flags(compiler, level.flags)));
    const Words above = words_except(targeted_features(tested.catalog, compiler), allowed);
    if (above.empty())
      continue;
    const FaultTest is_above = [&](const Compiler& variant) {
      return !words_except(features_of(tested, variant), allowed).empty();
    };
    Finding finding{.code = "above-baseline",
                    .evidence = "targeted, and not in " + baseline + ": " + join(above, " "),
                    .reproduce = macro_search_command(tested, compiler, above.front())};
    if (!blame_flags(finding, compiler, is_above) && !level.flags.empty())
      try_adding(finding, compiler, {level.flags}, is_above);
    finding.message =
        (finding.culprits.empty() ? "The compiler's default lets" : quote_command(finding.culprits) + " lets") +
        " all code use " + listing(above, 6) + ", which the baseline " + baseline +
        " lacks: it will die of an illegal instruction on such CPUs";
    if (findings.empty() || findings.front().culprits != finding.culprits)
      findings.push_back(std::move(finding));
  }
  return findings;
}

Findings check_cancelled_features(const ToolchainUnderTest& tested, const std::string& baseline) {
  Findings findings;
  for (const Compiler& compiler : tested.compilers())
    if (std::optional<Finding> finding = first_cancellation(tested, compiler, baseline))
      findings.push_back(std::move(*finding));
  return findings;
}

} // namespace buildprobe
