// Flags under which a shared library changes whatever process loads it.
//
// With -Ofast or -mpc32, some drivers add a start file to a shared library that sets the floating-point unit's control
// register. Python, and every other library in it, then computes differently. Which flags do this depends on the
// compiler and its version, so the project's library is loaded by a program that has none of the user's code flags.
// What a run cannot show, and all of it where nothing runs, is left to `audit`'s reading of the library.
#include "base/format.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/project.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

struct ProcessChange {
  std::string_view test;    ///< True in a process that has it.
  std::string_view symptom; ///< What the program then prints.
  std::string_view effect;
};

constexpr ProcessChange process_changes[] = {
    {"(tiny /= 4) == 0", "subnormal numbers are zero", "flush subnormal numbers to zero"},
    {"(one += step) == 1", "long double is too short", "compute long double with less precision"}};

std::string host_source(Language language, bool loads_library) {
  std::string source = "#include <float.h>\n#include <stdio.h>\n"
                       "volatile double tiny = DBL_MIN;\nvolatile long double one = 1, step = LDBL_EPSILON;\n";
  if (loads_library)
    source += language == Language::c ? "int probe_library(int);\n" : "extern \"C\" int probe_library(int);\n";
  source += format_text("int main(void) {{\nint wrong = {};\n", loads_library ? "!probe_library(1)" : "0");
  for (const ProcessChange& change : process_changes)
    source += format_text("if ({}) wrong = puts(\"{}\") >= 0;\n", change.test, change.symptom);
  return source + "return wrong; }";
}

/// What another project's program must share with the library to load it at all.
Words flags_of_any_program(const Words& flags) {
  return filter_flags(flags, [](const Words& group) {
    const FlagRole role = role_of(group);
    const bool finds_libraries =
        find_option(group[0]).argument == Argument::library_folder || contains(join(group, " "), "-rpath");
    return role == FlagRole::selects_toolchain || role == FlagRole::sanitizer || finds_libraries;
  });
}

void run_host(ScriptedBuild& build, const Compiler& host, const std::vector<Artifact>& libraries) {
  const Words flags = flags_of_any_program(host.user_flags());
  std::vector<Artifact> inputs{build.compile(host, flags, "main", host_source(host.language, !libraries.empty()))};
  inputs.insert(inputs.end(), libraries.begin(), libraries.end());
  build.run(build.link(host, {.flags = flags, .link_flags = flags_of_any_program(host.link_flags), .inputs = inputs}),
            libraries);
}

struct HostRun {
  bool ok = false;
  std::string messages, script;
};

BuiltProject build_library(const ToolchainUnderTest& tested, Language language) {
  return build_project(tested, {.languages = {language}, .last_step = ProjectStep::shared_library});
}

/// `compiler` links the library, with all of the user's libraries: a real one uses them.
HostRun load_library_of(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const Variant variant(tested, with_libraries_kept(compiler));
  BuiltProject project = build_library(variant.tested, compiler.language);
  run_host(project.steps, variant.tested.compilers().front(), {project.library});
  return {project.steps.ok(), project.steps.messages(), project.steps.script()};
}

bool is_there_without_library(const ToolchainUnderTest& tested, const ProcessChange& change) {
  ScriptedBuild control(tested);
  run_host(control, tested.compilers().front(), {});
  return contains(control.messages(), change.symptom);
}

/// Completes a finding whose culprits are known.
void describe_change(Finding& finding, const Compiler& compiler, std::string_view effect) {
  std::string cause = "with " + join(finding.culprits, " ");
  if (finding.culprits.empty())
    cause = format_text("by this {} compiler", info_of(compiler.language).title);
  finding.code = "changes-process";
  finding.message =
      format_text("A shared library that is linked {} makes every process that loads it {}", cause, effect);
  if (finding.fix_tested && has_word(finding.culprits, "-Ofast"))
    finding.fix += "; -O3 optimises without this";
}

bool shows_any_change(const HostRun& run) {
  return std::any_of(std::begin(process_changes), std::end(process_changes),
                     [&](const ProcessChange& change) { return contains(run.messages, change.symptom); });
}

void add_changes_seen_in_run(const ToolchainUnderTest& tested, const Compiler& compiler, Findings& findings) {
  const HostRun run = load_library_of(tested, compiler);
  if (!run.ok && !shows_any_change(run))
    findings.push_back(not_examined(format_text("a program without your flags could not load a library of {}: {}",
                                                info_of(compiler.language).title, decisive_line(run.messages))));
  for (const ProcessChange& change : process_changes) {
    if (!contains(run.messages, change.symptom) || is_there_without_library(tested, change))
      continue;
    Finding finding{.evidence = std::string(change.symptom), .reproduce = run.script};
    blame_setting(finding, compiler, [&](const Compiler& variant) {
      const HostRun again = load_library_of(tested, variant);
      return contains(again.messages, change.symptom) || (!again.ok && !shows_any_change(again));
    });
    describe_change(finding, compiler, change.effect);
    findings.push_back(finding);
  }
}

struct AuditedLibrary {
  Findings findings;
  std::string script; ///< Empty if it did not build.

  const Finding* find(std::string_view code) const {
    const auto found =
        std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) { return finding.code == code; });
    return found == findings.end() ? nullptr : &*found;
  }
};

AuditedLibrary audit_library_of(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const Variant variant(tested, with_libraries_kept(compiler));
  const BuiltProject project = build_library(variant.tested, compiler.language);
  if (!project.steps.ok())
    return {};
  const fs::path file = tested.invoker.make_folder() / to_path(project.library.name);
  write_file(file, *project.library.bytes);
  LoggingRunner runner(tested.invoker);
  BinaryTools tools(runner);
  return {check_side_effects({{.binary = tools.read(path_text(file)).front(), .origin = Loaded::Origin::named}}, tools),
          format_text("{} && buildprobe audit {}", project.steps.script(), project.library.name)};
}

void add_changes_read_from_library(const ToolchainUnderTest& tested, const Compiler& compiler, Findings& findings) {
  std::map<std::string, std::string_view> effects{{"executable-stack", "have an executable stack"}};
  const AuditedLibrary library = audit_library_of(tested, compiler);
  if (!tested.obstacle_to_running().empty()) {
    effects["flush-to-zero"] = process_changes[0].effect;
    if (const Finding* unread = library.find("not-examined"))
      findings.push_back(*unread);
  }
  for (const auto& effect : effects) {
    const Finding* audited = library.find(effect.first);
    if (audited == nullptr)
      continue;
    Finding finding{.evidence = audited->message, .reproduce = library.script};
    blame_setting(finding, compiler, [&](const Compiler& variant) {
      const AuditedLibrary again = audit_library_of(tested, variant);
      return again.script.empty() || again.find(effect.first) != nullptr;
    });
    describe_change(finding, compiler, effect.second);
    // On some targets every library has an executable stack.
    if (!finding.culprits.empty())
      findings.push_back(finding);
  }
}

} // namespace

Findings check_process_state(const ToolchainUnderTest& tested) {
  const bool can_run = tested.obstacle_to_running().empty() && !tested.compilers().empty();
  const bool can_read = !is_one_of(tested.toolchain.target.os, {"windows", "macos", "ios"});
  if (!can_run && !can_read)
    return {not_examined("the library can be neither loaded nor read as ELF")};
  Findings findings;
  for (const Compiler& compiler : tested.standalone_compilers()) {
    if (can_run)
      add_changes_seen_in_run(tested, compiler, findings);
    try {
      if (can_read)
        add_changes_read_from_library(tested, compiler, findings);
    } catch (const InputError& error) {
      findings.push_back(not_examined(error.what()));
    }
  }
  return findings;
}

bool may_change_process_state(const ToolchainUnderTest& tested) {
  for (const Compiler& compiler : tested.standalone_compilers())
    for (const std::string& flag : anchored_flags(compiler, concat(compiler.user_flags(), compiler.link_flags)))
      if (starts_with_any(flag, {"-Ofast", "-ffast-math", "-funsafe-math", "-ffp-model=", "-mdaz-ftz", "-mpc"}) ||
          (flag.ends_with("execstack") && !flag.ends_with("noexecstack")))
        return true;
  return false;
}

} // namespace buildprobe
