#include "probe/sanity.hpp"

#include "base/quote.hpp"
#include "exec/parallel.hpp"
#include "probe/context.hpp"
#include "probe/culprits.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string control_source(const Compiler& compiler, bool compile_only) {
  const Words flags = compiler.user_flags();
  const bool has_headers = !has_word(flags, "-nostdinc") && !has_word(flags, "-ffreestanding");
  const bool is_c = compiler.language == Language::c;
  if (compile_only)
    return is_c ? "int main(void) { return 0; }\n" : "int main() { return 0; }\n";
  const std::string greet = "puts(\"" + std::string(control_greeting) + "\") < 0; }\n";
  if (is_c)
    return (has_headers ? "#include <stdio.h>\n" : "int puts(const char *);\n") + ("int main(void) { return " + greet);
  if (!has_headers)
    return "extern \"C\" int puts(const char *);\nint main() { return " + greet;
  return "#include <cstdio>\nint main() { int *volatile cell = new int; delete cell; return std::" + greet;
}

std::string language_title(const Compiler& compiler) { return compiler.language == Language::c ? "C" : "C++"; }

std::string reproduction(const Compiler& compiler, const Toolchain& toolchain) {
  const std::string file = compiler.language == Language::c ? "control.c" : "control.cpp";
  const bool compile_only = toolchain.request.compile_only;
  const Words command = concat(concat(compiler.program, compiler.user_flags()), {"-c", file, "-o", "control.o"});
  const Words link =
      concat(concat(concat(compiler.program, compiler.user_flags()), {"control.o"}), compiler.link_flags);
  return "printf %s " + quote_shell(control_source(compiler, compile_only)) + " >" + file + " && " +
         quote_command(command) + (compile_only ? "" : " && " + quote_command(link));
}

/// GCC takes a sysroot that is not there for an empty one, in which every header is a "no".
std::optional<Finding> find_missing_sysroot(const Compiler& compiler, const Toolchain& toolchain) {
  for (const Words& group : group_flags(concat(compiler.user_flags(), compiler.link_flags))) {
    if (!starts_with_any(group[0], {"--sysroot", "-isysroot"}))
      continue;
    const std::string folder =
        replace_all(replace_all(anchor_paths(group, toolchain.folder).back(), "--sysroot=", ""), "-isysroot", "");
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
  finding.message = "The " + language_title(compiler) + " compiler " + compiler.program.front() + " cannot " +
                    (at_link ? "link" : "compile") +
                    " a trivial program: " + (control.broke() || words.empty() ? control.step.end + " " : "") + words;
  if (at_link && !control.broke())
    finding.fix =
        "Install the target's libraries and linker; or, if this toolchain is not meant to link, pass --compile-only";
  finding.evidence = control.step.output;
  finding.reproduce = reproduction(compiler, toolchain);
  return finding;
}

/// One finding for each set of flags that breaks it alone.
Findings explain_failure(Invoker& invoker, const Toolchain& toolchain, Compiler compiler) {
  constexpr std::size_t most_findings = 8;
  const auto control_of = [&](const Compiler& variant) {
    return build_control(invoker, variant, toolchain.request.compile_only);
  };
  Findings findings;
  ToolResult control = control_of(compiler);
  for (; !control.ok() && findings.size() < most_findings; control = control_of(compiler)) {
    Finding finding = toolchain_fault(compiler, toolchain, control);
    if (control.status != ToolResult::Status::timed_out)
      finding.culprits = find_culprits(compiler, [&](const Compiler& variant) { return !control_of(variant).ok(); });
    if (finding.culprits.empty()) {
      findings.push_back(finding);
      break;
    }
    const Words given_up = least_missed(finding.culprits);
    finding.message = "Nothing " + std::string(control.step.stage == Stage::link ? "links" : "compiles") + " with " +
                      join(finding.culprits, " ");
    finding.fix = "Remove " + join(given_up, " ") + " from your flags";
    // Without such a flag the compiler works, but for another target, which is no cure.
    if (starts_with_any(given_up[0], {"--target", "-target", "-arch", "--sysroot", "-isysroot", "-m32", "-m64"})) {
      finding.fix = "Check the spelling of " + join(given_up, " ") + ", and install that target's " +
                    language_title(compiler) +
                    " headers, libraries and linker; or, if it is not meant to link, pass --compile-only";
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
  // Clang calls every compile flag unused in a link, which no build minds.
  const auto warnings_of = [&](const Compiler& variant) {
    Words warnings = general_warnings(invoker
                                          .compile(variant, {Depth::object, variant.user_flags(),
                                                             control_source(variant, toolchain.request.compile_only)})
                                          .step.output);
    for (const std::string& line :
         flag_complaints(build_control(invoker, variant, toolchain.request.compile_only).step.output))
      if (!contains(line, "unused during compilation"))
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
    findings.push_back(
        {"stray-flag", Severity::warning,
         join(culprits, " ") + " draws a warning on every build, which makes configure checks fail falsely", culprits,
         "Remove " + join(cure.empty() ? culprits : cure, " ") + " from your flags", !cure.empty(), warning,
         reproduction(compiler, toolchain)});
  }
  return findings;
}

} // namespace

ToolResult build_control(Invoker& invoker, const Compiler& compiler, bool compile_only) {
  const Words flags = compiler.user_flags();
  ToolResult compiled = invoker.compile(compiler, {Depth::object, flags, control_source(compiler, compile_only)});
  if (!compiled.ok() || compile_only)
    return compiled;
  ToolResult linked = invoker.link(compiler, {flags, compiler.link_flags, {}, {compiled.artifact}, "", true});
  linked.step.output.insert(0, compiled.step.output);
  return linked;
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
  const Findings findings = explain_failure(invoker, toolchain, compiler);
  return {only_warnings ? Sanity::Health::only_warnings_fail : Sanity::Health::broken, findings,
          findings.front().culprits.empty() ? failure_of(control).cause : Cause::user_flags};
}

Sanity check_sanity(Invoker& invoker, const Toolchain& toolchain) {
  std::vector<const Compiler*> compilers;
  for (const auto& [language, compiler] : toolchain.compilers)
    if (language != Language::cuda)
      compilers.push_back(&compiler);
  std::vector<Sanity> each(compilers.size());
  parallel_for(compilers.size(), invoker.settings().jobs,
               [&](std::size_t index) { each[index] = check_sanity(invoker, toolchain, *compilers[index]); });
  Sanity all;
  for (const Sanity& one : each) {
    all.cause = one.health > all.health ? one.cause : all.cause;
    all.health = std::max(all.health, one.health);
    all.findings.insert(all.findings.end(), one.findings.begin(), one.findings.end());
  }
  sort_findings(all.findings);
  return all;
}

} // namespace buildprobe
