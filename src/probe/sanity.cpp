// A "no" means something only if the same compiler and flags build a trivial program, the control. When they do not,
// every question would fail for one reason, so that reason is found here, once: the flags to blame, or else the
// toolchain. A flag that only draws a warning is reported too, since it makes other tools' checks fail.
#include "probe/sanity.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "probe/context.hpp"
#include "probe/culprits.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string control_source(const Compiler& compiler, bool compile_only) {
  const LanguageInfo& row = info_of(compiler.language);
  if (compile_only)
    return row.empty_program;
  const bool has_headers = !has_trait(compiler.user_flags(), hides_headers);
  return replace_all(has_headers ? row.greeting_program : row.greeting_program_without_headers, "@", control_greeting);
}

Check control_check(const Compiler& compiler, bool compile_only) {
  Check check =
      link_check(compiler, compiler.user_flags(), control_source(compiler, compile_only), compiler.link_flags);
  check.last_stage = compile_only ? Stage::compile : Stage::run;
  return check;
}

std::string reproduction(const Compiler& compiler, const Toolchain& toolchain) {
  const std::string file = source_name(compiler.language, "control");
  const bool compile_only = toolchain.request.compile_only;
  const Words command = concat(compiler.program, compiler.user_flags());
  std::string script = format_text("printf %s {} >{} && {}", quote_shell(control_source(compiler, compile_only)), file,
                                   quote_command(concat(command, {"-c", file, "-o", "control.o"})));
  if (!compile_only)
    script += " && " + quote_command(concat(concat(command, {"control.o"}), compiler.link_flags));
  return script;
}

/// GCC takes a sysroot that is not there for an empty one, in which every header is a "no".
std::optional<Finding> find_missing_sysroot(const Compiler& compiler, const Toolchain& toolchain) {
  for (const Words& group : group_flags(concat(compiler.user_flags(), compiler.link_flags))) {
    if (find_option(group[0]).argument != Argument::sysroot)
      continue;
    const std::string folder = argument_of(anchor_paths(group, toolchain.folder));
    if (!folder.empty() && file_state(folder).kind != FileState::Kind::folder)
      return Finding{"missing-sysroot",
                     Severity::error,
                     "The sysroot or SDK " + folder + " does not exist",
                     group,
                     "Install it there, or correct " + join(group, " "),
                     false,
                     "",
                     "ls " + quote_shell(folder)};
  }
  return std::nullopt;
}

Finding toolchain_fault(const Compiler& compiler, const Toolchain& toolchain, const ToolResult& control) {
  const bool at_link = control.step.stage == Stage::link;
  Finding finding{"broken-toolchain", Severity::error};
  const std::string words = decisive_line(control.step.output);
  const char* verb = at_link ? "link" : "compile";
  const std::string end = control.broke() || words.empty() ? control.step.end + " " : "";
  finding.message = format_text("The {} compiler {} cannot {} a trivial program: {}{}",
                                info_of(compiler.language).title, compiler.program.front(), verb, end, words);
  if (at_link && !control.broke())
    finding.fix =
        "Install the target's libraries and linker; or, if this toolchain is not meant to link, pass --compile-only";
  finding.evidence = control.step.output;
  finding.reproduce = reproduction(compiler, toolchain);
  return finding;
}

/// One finding for each set of flags that breaks it alone.
Findings explain_failure(Invoker& invoker, const Toolchain& toolchain, Compiler compiler) {
  constexpr std::size_t most_findings = 8; // Each takes a search of its own.
  const auto control_of = [&](const Compiler& variant) {
    return build_control(invoker, variant, toolchain.request.compile_only);
  };
  Findings findings;
  ToolResult control = control_of(compiler);
  for (; !control.ok() && findings.size() < most_findings; control = control_of(compiler)) {
    Finding finding = toolchain_fault(compiler, toolchain, control);
    // A fault of the machine's may pass at any moment, and would then be blamed on whichever flag was last taken away.
    if (control.failure != Failure::machine_fault)
      finding.culprits = find_culprits(compiler, [&](const Compiler& variant) { return !control_of(variant).ok(); });
    if (finding.culprits.empty()) {
      findings.push_back(finding);
      break;
    }
    const Words given_up = least_missed(finding.culprits);
    const char* verb = control.step.stage == Stage::link ? "links" : "compiles";
    finding.message = format_text("Nothing {} with {}", verb, join(finding.culprits, " "));
    finding.fix = format_text("Remove {} from your flags", join(given_up, " "));
    // Without such a flag the compiler works, but for another target, which is no cure.
    if (find_option(given_up[0]).has(selects_target)) {
      finding.fix = format_text("Check the spelling of {}, and install that target's {} headers, libraries and linker; "
                                "or, if it is not meant to link, pass --compile-only",
                                join(given_up, " "), info_of(compiler.language).title);
      findings.push_back(finding);
      break;
    }
    findings.push_back(finding);
    compiler = without_flags(compiler, given_up);
  }
  for (Finding& finding : findings)
    finding.fix_tested = control.ok();
  return findings;
}

Findings find_stray_flags(Invoker& invoker, const Toolchain& toolchain, const Compiler& compiler) {
  const auto warnings_of = [&](const Compiler& variant) {
    const BuildResult control = build_check(invoker, control_check(variant, toolchain.request.compile_only));
    Words warnings = general_warnings(control.compiled.step.output);
    for (const std::string& line : flag_complaints(control.last().step.output))
      if (!says_flag_is_unused(line))
        append_new(warnings, {line});
    return warnings;
  };
  Findings findings;
  for (const std::string& warning : warnings_of(compiler)) {
    const FaultTest warns = [&](const Compiler& variant) { return has_word(warnings_of(variant), warning); };
    const Words culprits = find_culprits(compiler, warns);
    if (culprits.empty())
      continue;
    const Words cure = find_cure(compiler, culprits, warns);
    const Words& to_remove = cure.empty() ? culprits : cure;
    findings.push_back(
        {"stray-flag", Severity::warning,
         join(culprits, " ") + " draws a warning on every build, which makes configure checks fail falsely", culprits,
         format_text("Remove {} from your flags", join(to_remove, " ")), !cure.empty(), warning,
         reproduction(compiler, toolchain)});
  }
  return findings;
}

} // namespace

ToolResult build_control(Invoker& invoker, const Compiler& compiler, bool compile_only) {
  Check check = control_check(compiler, compile_only);
  const BuildResult greeting = build_check(invoker, check);
  if (!greeting.linked || greeting.last().status != ToolResult::Status::failed)
    return greeting.merged();
  // A board's linker script may leave no heap for stdio, and its programs link all the same. On a hosted system, a link
  // without the C library succeeds only with a warning, and one without the C++ library is broken.
  check.compile.code = info_of(compiler.language).empty_program;
  const ToolResult empty = build_check(invoker, check).merged();
  const bool is_enough =
      compiler.target.os == "none" || (compiler.language == Language::c && empty.step.output.empty());
  return empty.ok() && is_enough ? empty : greeting.merged();
}

Sanity check_sanity(Invoker& invoker, const Toolchain& toolchain, const Compiler& compiler) {
  if (const auto missing = find_missing_sysroot(compiler, toolchain))
    return {Sanity::Health::broken, {*missing}, Cause::user_flags};
  const bool compile_only = toolchain.request.compile_only;
  const ToolResult control = build_control(invoker, compiler, compile_only);
  if (control.ok())
    return {Sanity::Health::sound, find_stray_flags(invoker, toolchain, compiler)};
  Compiler lenient = compiler;
  for (Words* flags : {&lenient.arguments, &lenient.flags, &lenient.link_flags})
    *flags = without_roles(expand_response_files(*flags, toolchain.folder), {FlagRole::makes_errors});
  const bool only_warnings = !control.broke() && build_control(invoker, lenient, compile_only).ok();
  Sanity sanity{.findings = explain_failure(invoker, toolchain, compiler)};
  sanity.health = only_warnings ? Sanity::Health::only_warnings_fail : Sanity::Health::broken;
  sanity.cause = sanity.findings.front().culprits.empty() ? failure_of(control).cause : Cause::user_flags;
  return sanity;
}

Sanity check_sanity(Invoker& invoker, const Toolchain& toolchain) {
  std::vector<const Compiler*> compilers;
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_standalone(language))
      compilers.push_back(&compiler);
  std::vector<Sanity> each(compilers.size());
  parallel_for(compilers.size(), invoker.settings().jobs,
               [&](std::size_t index) { each[index] = check_sanity(invoker, toolchain, *compilers[index]); });
  Sanity all;
  for (const Sanity& one : each) {
    if (one.health > all.health)
      all.cause = one.cause;
    all.health = std::max(all.health, one.health);
    all.findings.insert(all.findings.end(), one.findings.begin(), one.findings.end());
  }
  sort_findings(all.findings);
  return all;
}

} // namespace buildprobe
