// Flags under which a shared library changes the arithmetic of whatever process loads it.
//
// With -Ofast or -mpc32, some drivers add a start file to a shared library that sets the floating-point unit's control
// register. Python, and every other library in it, then computes differently. Which flags do this depends on the
// compiler and its version, so the project's library is loaded by a program that has none of the user's code flags.
#include "base/format.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/project.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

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

/// `compiler` links the library, with all of the user's libraries: a real one uses them.
HostRun load_library_of(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const Variant variant(tested, with_libraries_kept(compiler));
  BuiltProject project =
      build_project(variant.tested, {.languages = {compiler.language}, .last_step = ProjectStep::shared_library});
  run_host(project.steps, variant.tested.compilers().front(), {project.library});
  return {project.steps.ok(), project.steps.messages(), project.steps.script()};
}

bool is_there_without_library(const ToolchainUnderTest& tested, const ProcessChange& change) {
  ScriptedBuild control(tested);
  run_host(control, tested.compilers().front(), {});
  return contains(control.messages(), change.symptom);
}

Finding changed_process(const ToolchainUnderTest& tested, const Compiler& compiler, const ProcessChange& change,
                        const HostRun& run) {
  Finding finding{.code = "changes-process", .evidence = std::string(change.symptom), .reproduce = run.script};
  const bool has_cure = blame_setting(finding, compiler, [&](const Compiler& variant) {
    const HostRun again = load_library_of(tested, variant);
    const bool ran = again.ok || contains_any(again.messages, {process_changes[0].symptom, process_changes[1].symptom});
    return !ran || contains(again.messages, change.symptom);
  });
  const std::string cause = finding.culprits.empty()
                                ? format_text("by this {} compiler", info_of(compiler.language).title)
                                : "with " + join(finding.culprits, " ");
  finding.message = format_text("A shared library that is linked {} makes every process that loads it {}, in all of "
                                "that process's code",
                                cause, change.effect);
  if (has_cure && has_word(finding.culprits, "-Ofast"))
    finding.fix += "; -O3 optimises without this";
  return finding;
}

} // namespace

Findings check_process_state(const ToolchainUnderTest& tested) {
  if (tested.compilers().empty())
    return {not_examined("No C or C++ compiler is there to build a program that loads a library")};
  Findings findings;
  for (const Compiler& compiler : tested.standalone_compilers()) {
    const HostRun run = load_library_of(tested, compiler);
    bool has_symptom = false;
    for (const ProcessChange& change : process_changes) {
      if (!contains(run.messages, change.symptom))
        continue;
      has_symptom = true;
      if (!is_there_without_library(tested, change))
        findings.push_back(changed_process(tested, compiler, change, run));
    }
    if (!run.ok && !has_symptom)
      findings.push_back(not_examined(format_text("A program without your flags could not load a library of {}: {}",
                                                  info_of(compiler.language).title, decisive_line(run.messages))));
  }
  return findings;
}

bool may_change_process_state(const ToolchainUnderTest& tested) {
  for (const Compiler& compiler : tested.standalone_compilers())
    for (const std::string& flag : anchored_flags(compiler, concat(compiler.user_flags(), compiler.link_flags)))
      if (starts_with_any(flag, {"-Ofast", "-ffast-math", "-funsafe-math", "-ffp-model=", "-mdaz-ftz", "-mpc"}))
        return true;
  return false;
}

} // namespace buildprobe
