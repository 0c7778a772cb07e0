// Flags that make the compilers target something other than the user meant.
//
// What a flag such as -march=haswell or -mno-sse4 implies depends on the compiler, its version and the flags around it,
// so we keep no table of that. The compiler's predefined macros say which machine and which instruction sets it makes
// code for. Every pass here preprocesses under variants of the flags and compares those macros; none builds a program.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/cpu_flags.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "model/language.hpp"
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
  Words words{target.arch, target.os};
  if (target.libc != "unknown")
    words.push_back(target.libc);
  return join(words, " ");
}

/// Looks for flags of `compiler` without which it has the target of `other`. Returns whether it found a fix.
bool blame_target(Finding& finding, const ToolchainUnderTest& tested, const Compiler& compiler, const Compiler& other) {
  const FaultTest differs = [&](const Compiler& variant) {
    return !same_machine(tested.identify(variant).target, other.target);
  };
  if (!blame_flags(finding, compiler, differs))
    return false;
  finding.fix += format_text(" from the {} flags, or give it to {} too", info_of(compiler.language).title,
                             info_of(other.language).title);
  return true;
}

/// Tries the compiler that was installed with `first`, such as g++-12 with gcc-12, in the place of `other`.
void try_sibling(Finding& finding, const ToolchainUnderTest& tested, const Compiler& first, Compiler other) {
  for (const Words& command : sibling_commands(concat(first.program, first.arguments), other.language)) {
    std::string missing;
    const Compiler sibling = locate_compiler(other.language, command, missing, other.context);
    other.program = sibling.program;
    other.arguments = sibling.arguments;
    if (missing.empty() && same_machine(tested.identify(other).target, first.target)) {
      finding.fix = format_text("Use the {} compiler's sibling: {}={}", info_of(first.language).title,
                                info_of(other.language).compiler_variable, quote_shell(quote_command(command)));
      finding.fix_tested = true;
      return;
    }
  }
}

std::string command_and_target(const Compiler& compiler) {
  return format_text("{}: {}", quote_command(concat(compiler.program, compiler.user_flags())),
                     target_in_words(compiler.target));
}

/// Gives an object of `other` to the link of `first`. A linker cannot see that two C libraries differ, but a header
/// can.
std::string script_mixing(const ToolchainUnderTest& tested, const Compiler& first, const Compiler& other) {
  Target but_for_libc = other.target;
  but_for_libc.libc = first.target.libc;
  if (same_machine(first.target, but_for_libc)) {
    Words scripts;
    for (Compiler compiler : {first, other}) {
      compiler.language = Language::c;
      scripts.push_back(script_for(compiler,
                                   format_text("#include <stdio.h>\n#if {}(defined __GLIBC__ || defined _UCRT)\n"
                                               "#error the C libraries differ\n#endif",
                                               is_one_of(first.target.libc, {"glibc", "ucrt"}) ? "!" : ""),
                                   toolchain_flags(compiler.user_flags()), std::nullopt));
    }
    return join(scripts, " && ");
  }
  const LinkLine line{.flags = first.user_flags(),
                      .inputs = {"probe" + dialect_of(other).object_suffix()},
                      .link_flags = tested.toolchain.request.ldflags,
                      .output = "probe"};
  return script_for(other, info_of(other.language).empty_program, other.user_flags(), std::nullopt) + " && " +
         quote_command(concat(first.program, dialect_of(first).link_arguments(first, line)));
}

Finding different_targets(const ToolchainUnderTest& tested, const Compiler& first, const Compiler& other) {
  const LanguageInfo& first_language = info_of(first.language);
  const LanguageInfo& other_language = info_of(other.language);
  Finding finding{
      .code = "different-targets",
      .severity = Severity::error,
      .message = format_text(
          "The {} compiler targets {} and the {} compiler {}, so their objects do not belong in one program",
          first_language.title, target_in_words(first.target), other_language.title, target_in_words(other.target)),
      .fix = format_text("Set {} and {} to compilers of one toolchain, with the same target flags",
                         first_language.compiler_variable, other_language.compiler_variable),
      .evidence = format_text("{}\n{}", command_and_target(first), command_and_target(other)),
      .reproduce = script_mixing(tested, first, other)};
  if (!blame_target(finding, tested, first, other) && !blame_target(finding, tested, other, first))
    try_sibling(finding, tested, first, other);
  return finding;
}

/// Why an instruction set was on, to follow "which". `enabler` is the user's flag that turned it on, if one did.
std::string origin_of_feature(const Words& enabler, const std::string& baseline) {
  if (!enabler.empty())
    return quote_command(enabler) + " enabled";
  if (baseline.empty())
    return "the compiler enables by default";
  return format_text("the baseline {} has", baseline);
}

/// Gives the compiler the user's CPU flags one more at a time, and reports the first that turns off an instruction set
/// which no later flag turns on again.
std::optional<Finding> first_cancellation(const ToolchainUnderTest& tested, const Compiler& compiler,
                                          const std::string& baseline) {
  const Words cpu_flags = filter_flags(compiler.user_flags(), is_cpu_flag);
  if (cpu_flags.empty())
    return std::nullopt;
  const Words final_features = targeted_features(tested.catalog, compiler);
  const Words baseline_flags = baseline.empty() ? Words{} : tested.catalog.baselines.at(baseline).flags;
  const auto features_under = [&](const Words& flags) {
    return features_of(tested, with_cpu_flags(compiler, concat(baseline_flags, flags)));
  };

  Words flags_so_far;
  Words before = features_under({});
  std::map<std::string, Words> enabled_by;
  for (const Words& group : group_flags(cpu_flags)) {
    append(flags_so_far, group);
    const Words after = features_under(flags_so_far);
    for (const std::string& feature : words_except(after, before))
      enabled_by[feature] = group;
    Words lost = words_except(words_except(before, after), final_features);
    // A flag such as -march=X or /arch:X that names an older CPU than the default is no accident. It counts only if it
    // undoes another of the user's flags.
    if (contains_any(group[0], {"=", ":"}))
      std::erase_if(lost, [&](const std::string& feature) { return !enabled_by.contains(feature); });
    before = after;
    if (lost.empty())
      continue;
    const Words enabler = enabled_by[lost.front()];
    return Finding{.code = "cancelled-feature",
                   .message = format_text("{} cancels {}, which {}", quote_command(group),
                                          listing(lost, features_in_message), origin_of_feature(enabler, baseline)),
                   .culprits = concat(enabler, group),
                   .fix = "Remove " + quote_command(group),
                   .fix_tested = has_word(features_under(flags_except(cpu_flags, group)), lost.front()),
                   .evidence = format_text("the compiler's macros do not show {} under {}", lost.front(),
                                           quote_command(compiler.user_flags())),
                   .reproduce = script_testing_feature(
                       tested, with_cpu_flags(compiler, concat(baseline_flags, cpu_flags)), lost.front(), true)};
  }
  return std::nullopt;
}

} // namespace

Findings check_same_target(const ToolchainUnderTest& tested) {
  const std::vector<Compiler> compilers = tested.standalone_compilers();
  Findings findings;
  for (const Compiler& other : compilers) {
    const Compiler& first = compilers.front();
    const bool both_are_known = first.target.arch != "unknown" && other.target.arch != "unknown";
    if (both_are_known && !same_machine(first.target, other.target))
      findings.push_back(different_targets(tested, first, other));
  }
  return findings;
}

Findings check_baseline(const ToolchainUnderTest& tested, const std::string& baseline) {
  Words allowed = baseline_features(tested.catalog, baseline);
  const Baseline& level = tested.catalog.baselines.at(baseline);
  Findings findings;
  for (const Compiler& compiler : tested.standalone_compilers()) {
    if (!has_word(level.arch, compiler.target.arch) ||
        words_except(targeted_features(tested.catalog, compiler), allowed).empty())
      continue;
    // Whatever the baseline's own flags enable is allowed too, even if the baseline does not list it.
    if (compiler.dialect == DialectId::gnu && !level.flags.empty())
      append_new(allowed, features_of(tested, with_cpu_flags(compiler, level.flags)));
    const Words above = words_except(targeted_features(tested.catalog, compiler), allowed);
    if (above.empty())
      continue;
    const FaultTest is_above = [&](const Compiler& variant) {
      return !words_except(features_of(tested, variant), allowed).empty();
    };
    Finding finding{.code = "above-baseline",
                    .evidence = format_text("targeted, and not in {}: {}", baseline, join(above, " ")),
                    .reproduce = script_testing_feature(tested, compiler, above.front(), false)};
    if (!blame_flags(finding, compiler, is_above) && !level.flags.empty())
      try_adding(finding, compiler, {level.flags}, is_above);
    const std::string cause = finding.culprits.empty() ? "The compiler's default" : quote_command(finding.culprits);
    finding.message = format_text("{} lets all code use {}, which the baseline {} lacks: code that does will die of an "
                                  "illegal instruction on such CPUs",
                                  cause, listing(above, features_in_message), baseline);
    if (findings.empty() || findings.front().culprits != finding.culprits)
      findings.push_back(std::move(finding));
  }
  return findings;
}

Findings check_contradicted_baseline(const ToolchainUnderTest& tested, const std::string& baseline) {
  const Baseline& level = tested.catalog.baselines.at(baseline);
  for (const Compiler& compiler : tested.standalone_compilers()) {
    if (level.flags.empty() || !has_word(level.arch, compiler.target.arch) ||
        filter_flags(compiler.user_flags(), is_cpu_flag).empty())
      continue;
    const Words promised = features_of(tested, with_cpu_flags(compiler, level.flags));
    const auto over_baseline = [&](const Compiler& variant) {
      const Words own = filter_flags(variant.user_flags(), is_cpu_flag);
      // On Arm an -march outranks an -mcpu wherever it stands, so the baseline's would hide the user's CPU.
      const auto names_cpu = [](const std::string& flag) { return starts_with_any(flag, {"-march=", "-mcpu="}); };
      const Words start = std::any_of(own.begin(), own.end(), names_cpu) ? Words{} : level.flags;
      return with_cpu_flags(variant, concat(start, own));
    };
    const auto denied_by = [&](const Compiler& variant) {
      return words_except(promised, features_of(tested, over_baseline(variant)));
    };
    const Words denied = denied_by(compiler);
    if (denied.empty())
      continue;
    Finding finding{.code = "contradicted-baseline",
                    .evidence = format_text("in {}, and not under the flags: {}", baseline, join(denied, " ")),
                    .reproduce = script_testing_feature(tested, over_baseline(compiler), denied.front(), true)};
    blame_flags(finding, compiler, [&](const Compiler& variant) { return !denied_by(variant).empty(); });
    finding.message = format_text("{} asks for code without {}, which the baseline {} lets every backend use",
                                  quote_command(finding.culprits), listing(denied, features_in_message), baseline);
    if (!finding.fix.empty())
      finding.fix += ", or name a baseline that it agrees with";
    return {finding};
  }
  return {};
}

bool may_cancel_features(const ToolchainUnderTest& tested) {
  for (const Compiler& compiler : tested.standalone_compilers()) {
    int cpus_named = 0;
    for (const std::string& flag : filter_flags(compiler.user_flags(), is_cpu_flag))
      if (contains_any(flag, {"-mno-", "+no", "-only"}) ||
          (starts_with_any(flag, {"-march=", "-mcpu=", "/arch:"}) && ++cpus_named > 1))
        return true;
  }
  return false;
}

Findings check_cancelled_features(const ToolchainUnderTest& tested, const std::string& baseline) {
  Findings findings;
  for (const Compiler& compiler : tested.standalone_compilers())
    if (std::optional<Finding> finding = first_cancellation(tested, compiler, baseline))
      findings.push_back(std::move(*finding));
  return findings;
}

} // namespace buildprobe
