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

struct Remedy {
  std::string fix;
  Compiler cured;
};

/// Clang complains of a library among the flags of a compile. It belongs in the link, and must not be lost.
std::optional<Remedy> move_to_link(const Compiler& compiler, const Words& culprits) {
  const bool has_libraries = !needed_libraries(concat(compiler.user_flags(), compiler.link_flags)).empty();
  for (const Words& group : group_flags(culprits)) {
    const bool is_library = role_of(group) == FlagRole::library;
    const bool finds_libraries = has_libraries && find_option(group[0]).argument == Argument::library_folder;
    if ((!is_library && !finds_libraries) || without_flags(compiler, group).flags == compiler.flags)
      continue;
    Compiler cured = without_flags(compiler, group);
    cured.link_flags.insert(cured.link_flags.begin(), group.begin(), group.end());
    return Remedy{format_text("Move {} from {} to {}", join(group, " "), info_of(compiler.language).flags_variable,
                              is_library ? "LIBS" : "LDFLAGS"),
                  cured};
  }
  return std::nullopt;
}

/// For a library that does not link: the runtimes that its maker most often forgot to name.
std::optional<Remedy> add_what_library_needs(const Compiler& compiler, const FaultTest& fails) {
  for (const char* libraries : {"-lm", "-lpthread -ldl -lrt", "-lstdc++ -lm", "-lgfortran -lm"}) {
    Compiler cured = compiler;
    for (Words* flags : {&cured.link_flags, &cured.libs})
      append(*flags, split_words(libraries));
    if (!fails(cured))
      return Remedy{format_text("Add {} to LIBS", libraries), cured};
  }
  return std::nullopt;
}

/// What to do about the flags that are to blame. Where no remedy could be tried, the finding gets advice.
std::optional<Remedy> remedy_for_flags(const Compiler& compiler, const ToolResult& control, const FaultTest& fails,
                                       Finding& finding) {
  if (control.step.stage != Stage::link)
    if (std::optional<Remedy> moved = move_to_link(compiler, finding.culprits))
      return moved;
  const Words given_up = least_missed(finding.culprits);
  if (given_up.empty()) {
    const std::string libraries = join(needed_libraries(finding.culprits), " ");
    if (failure_of(control).cause != Cause::missing_symbol) {
      finding.fix = format_text("Check the spelling of {}, and install that library for this target, or name its "
                                "folder with -L in LDFLAGS",
                                libraries);
      return std::nullopt;
    }
    finding.fix = format_text("Add the libraries that {} needs to LIBS", libraries);
    return add_what_library_needs(compiler, fails);
  }
  // Without such a flag the compiler works, but for another target, which is no cure.
  if (find_option(given_up[0]).has(selects_target)) {
    finding.fix = format_text("Check the spelling of {}, and install that target's {} headers, libraries and linker; "
                              "or, if it is not meant to link, pass --compile-only",
                              join(given_up, " "), info_of(compiler.language).title);
    return std::nullopt;
  }
  return Remedy{format_text("Remove {} from your flags", join(given_up, " ")), without_flags(compiler, given_up)};
}

/// Looks among the variables and then among the flags, and sets the finding's culprits.
std::optional<Remedy> blame_for_failure(const Compiler& compiler, const ToolResult& control, const FaultTest& fails,
                                        Finding& finding) {
  if (const std::optional<VariableBlame> blame = find_culprit_variables(compiler, fails)) {
    finding.culprits = blame->culprits;
    finding.reproduce = with_variables(blame->culprits, finding.reproduce);
    Remedy remedy{blame->fix, compiler};
    remedy.cured.context = blame->cured;
    return remedy;
  }
  finding.culprits = find_culprits(compiler, fails);
  if (finding.culprits.empty())
    return std::nullopt;
  return remedy_for_flags(compiler, control, fails, finding);
}

/// One finding for each set of flags that breaks it alone.
Findings explain_failure(Invoker& invoker, const Toolchain& toolchain, Compiler compiler) {
  constexpr std::size_t most_findings = 8; // Each takes a search of its own.
  const auto control_of = [&](const Compiler& variant) {
    return build_control(invoker, variant, toolchain.request.compile_only);
  };
  const FaultTest fails = [&](const Compiler& variant) { return !control_of(variant).ok(); };
  Findings findings;
  ToolResult control = control_of(compiler);
  for (; !control.ok() && findings.size() < most_findings; control = control_of(compiler)) {
    Finding finding = toolchain_fault(compiler, toolchain, control);
    std::optional<Remedy> remedy;
    // A fault of the machine's may pass at any moment, and would then be blamed on whichever flag was last taken away.
    if (control.failure != Failure::machine_fault)
      remedy = blame_for_failure(compiler, control, fails, finding);
    const char* verb = control.step.stage == Stage::link ? "links" : "compiles";
    if (!finding.culprits.empty())
      finding.message = format_text("Nothing {} with {}", verb, join(finding.culprits, " "));
    findings.push_back(finding);
    if (!remedy)
      break;
    findings.back().fix = remedy->fix;
    compiler = remedy->cured;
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
    Finding finding{.code = "stray-flag",
                    .culprits = find_culprits(compiler, warns),
                    .evidence = warning,
                    .reproduce = reproduction(compiler, toolchain)};
    if (finding.culprits.empty())
      continue;
    finding.message = join(finding.culprits, " ") + " draws a warning on every build";
    // Distributions give Fortran their -Werror= flags for C, and a module folder that may be absent. CMake's flag
    // checks pass over what gfortran says of those.
    if (compiler.language == Language::fortran && starts_with_any(finding.culprits.front(), {"-I", "-Werror="}))
      finding.severity = Severity::note;
    else
      finding.message += ", which makes configure checks fail falsely";
    if (const std::optional<Remedy> moved = move_to_link(compiler, finding.culprits); moved && !warns(moved->cured)) {
      finding.fix = moved->fix;
      finding.fix_tested = true;
    } else if (const Words cure = find_cure(compiler, finding.culprits, warns); !cure.empty()) {
      finding.fix = format_text("Remove {} from your flags", join(cure, " "));
      finding.fix_tested = true;
    } else if (needed_libraries(finding.culprits).empty()) {
      finding.fix = format_text("Remove {} from your flags", join(finding.culprits, " "));
    }
    findings.push_back(finding);
  }
  return findings;
}

} // namespace

ToolResult compile_of_control(Invoker& invoker, const Compiler& compiler) {
  return invoker.compile(compiler, control_check(compiler, false).compile);
}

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
