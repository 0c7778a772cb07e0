// Why the small project does not build or run.
//
// A static library that is not sound often fails a later step, and in words that do not mention it. So the first
// question is whether the project works with the plain objects in its place. Each language is tried alone before all
// are tried together, which tells a broken compiler from compilers that do not fit each other.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/project.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

/// The archivers that may read this compiler's objects: first the one that was installed with it.
Words archivers_for(const Compiler& compiler) {
  const fs::path program = to_path(compiler.program.front());
  const std::string name = path_text(program.filename());
  const std::string major = compiler.version.substr(0, compiler.version.find('.'));
  Words names;
  const std::pair<const char*, const char*> siblings[] = {
      {"clang++", "llvm-ar"}, {"clang", "llvm-ar"}, {"gfortran", "gcc-ar"}, {"g++", "gcc-ar"}, {"gcc", "gcc-ar"}};
  for (const auto& [driver, archiver] : siblings)
    if (contains(name, driver)) {
      const std::string sibling = replace_all(name, driver, archiver);
      names = {sibling, path_text(program.parent_path() / to_path(sibling))};
      break;
    }
  append_new(names, {"gcc-ar-" + major, "llvm-ar-" + major, "gcc-ar", "llvm-ar", compiler.triple + "-ar", "ar"});
  std::erase_if(names, [&](const std::string& archiver) { return !find_program(archiver, compiler.context); });
  return names;
}

/// llvm-ranlib-14 for llvm-ar-14.
std::string ranlib_beside(std::string archiver) {
  const std::size_t name = archiver.rfind("-ar");
  return archiver.replace(name == std::string::npos ? archiver.rfind("ar") : name + 1, 2, "ranlib");
}

std::string titles_of(const std::vector<Language>& languages) {
  Words titles;
  for (const Language language : languages)
    titles.push_back(info_of(language).title);
  return listing(titles);
}

class ProjectDiagnosis {
public:
  ProjectDiagnosis(const ToolchainUnderTest& tested, ProjectPlan plan)
      : tested_(tested), plan_(std::move(plan)), built_(build_project(tested, plan_)) {}

  std::optional<Finding> finding() const {
    // `check_start` explains why no program at all starts.
    if (built_.steps.ok() || (built_.last_step == ProjectStep::run && !simplest_programs_start(tested_)))
      return std::nullopt;
    ProjectPlan without_archive = plan_;
    without_archive.ar.clear();
    const bool is_archivers =
        built_.last_step == ProjectStep::archive || (!plan_.ar.empty() && works(tested_, without_archive));
    Finding finding{.evidence = excerpt(built_.steps.messages()), .reproduce = built_.steps.script()};
    blame(finding);
    if (is_archivers)
      explain_archiver(finding);
    else
      explain_step(finding);
    return finding;
  }

private:
  /// As far as the step that failed. A later one may have a fault of its own.
  bool works(const ToolchainUnderTest& tested, ProjectPlan plan) const {
    plan.last_step = built_.last_step;
    return build_project(tested, plan).steps.ok();
  }

  void blame(Finding& finding) const {
    const Compiler all = with_flags_of(tested_.toolchain, plan_.languages);
    blame_setting(finding, all, [&](const Compiler& variant) {
      return !works(Variant(tested_, reduced_like(tested_.toolchain, all, variant)).tested, plan_);
    });
    // Without such a flag the project builds, but with other tools or for another machine.
    if (finding.fix_tested && has_trait(finding.culprits, selects_target)) {
      finding.fix.clear();
      finding.fix_tested = false;
    }
  }

  void explain_archiver(Finding& finding) const {
    const ToolchainRequest& request = tested_.toolchain.request;
    ProjectPlan other = plan_;
    other.ranlib.clear();
    const bool is_ranlibs = !plan_.ranlib.empty() && works(tested_, other);
    const std::string tool = quote_command(is_ranlibs ? plan_.ranlib : plan_.ar);
    const std::string variable = is_ranlibs ? "RANLIB" : "AR";
    const bool is_given = is_ranlibs || !request.ar.empty();
    finding.code = "broken-archiver";
    // CMake may choose a better one by itself.
    finding.severity = is_given ? Severity::error : Severity::warning;
    if (built_.last_step == ProjectStep::archive)
      finding.message = format_text("No static library can be made with {} (stage: archiver)", tool);
    else
      finding.message = format_text("A static library that {} makes of these objects does not link, although the "
                                    "objects do: it probably cannot index them (stage: archiver)",
                                    tool);
    if (is_given)
      finding.culprits.push_back(format_text("{}={}", variable, tool));
    if (finding.fix.empty())
      finding.fix = format_text("Set {} to the tool that belongs to this compiler", variable);
    for (const std::string& archiver : archivers_for(tested_.toolchain.compilers.at(plan_.languages.front()))) {
      Words settings;
      if (!is_ranlibs) {
        other.ar = {archiver};
        settings.push_back("AR=" + quote_shell(archiver));
      }
      if (!plan_.ranlib.empty()) {
        other.ranlib = {ranlib_beside(archiver)};
        settings.push_back("RANLIB=" + quote_shell(other.ranlib.front()));
      }
      if (build_project(tested_, other).steps.ok()) {
        finding.fix = "Set " + listing(settings);
        finding.fix_tested = true;
        return;
      }
    }
  }

  void explain_step(Finding& finding) const {
    finding.code = "broken-project";
    const std::string languages = titles_of(plan_.languages);
    std::string stage = "linker";
    if (built_.last_step == ProjectStep::compile) {
      finding.severity = Severity::error;
      finding.message = format_text("{} code for a library does not compile", info_of(built_.language).title);
      stage = "compiler";
    } else if (built_.last_step == ProjectStep::shared_library) {
      finding.message = format_text("A shared library of {} does not link", languages);
    } else if (built_.last_step == ProjectStep::program) {
      finding.message = format_text("A program does not link with a library of {}", languages);
    } else {
      finding.message = format_text("A program that uses a library of {} builds, and fails when it runs", languages);
      stage = "program";
    }
    if (!finding.culprits.empty())
      finding.message += " with " + join(finding.culprits, " ");
    if (plan_.languages.size() > 1 && built_.last_step != ProjectStep::compile) {
      finding.code = "mixed-languages";
      if (finding.fix.empty())
        finding.fix = "Take all compilers from one suite and version, and give them the same flags";
    }
    finding.message += format_text(" (stage: {})", stage);
  }

  const ToolchainUnderTest& tested_;
  ProjectPlan plan_;
  BuiltProject built_;
};

} // namespace

bool may_break_project(const ToolchainUnderTest& tested) {
  const ToolchainRequest& request = tested.toolchain.request;
  for (const Words* tool : {&request.ar, &request.ranlib})
    if (!tool->empty() && !find_program(tool->front(), request.context))
      return true;
  // Objects for link-time optimisation can be read only by the tools of their own compiler.
  const std::vector<Compiler> compilers = tested.standalone_compilers();
  bool has_other_tools = !request.ar.empty() || !request.ranlib.empty();
  bool optimises_at_link = false;
  for (const Compiler& compiler : compilers) {
    has_other_tools |= compiler.id != compilers.front().id || compiler.version != compilers.front().version;
    optimises_at_link |= has_role(compiler.user_flags(), FlagRole::link_time_optimisation);
  }
  return has_other_tools && optimises_at_link;
}

Findings check_project(const ToolchainUnderTest& tested, bool with_cuda) {
  const std::vector<Compiler> compilers = tested.standalone_compilers();
  ProjectPlan plan = plan_project(tested, {});
  std::vector<std::optional<Finding>> faults(compilers.size());
  parallel_for(compilers.size(), tested.invoker.settings().jobs, [&](std::size_t index) {
    ProjectPlan alone = plan;
    alone.languages = {compilers[index].language};
    faults[index] = ProjectDiagnosis(tested, alone).finding();
  });
  Findings findings;
  for (const std::optional<Finding>& fault : faults)
    if (fault && (findings.empty() || findings.back().code != fault->code || findings.back().fix != fault->fix))
      findings.push_back(*fault);
  if (!findings.empty())
    return findings;

  // As in CMake, the C++ compiler links what has C++ in it.
  for (const Compiler& compiler : compilers)
    plan.languages.insert(compiler.language == Language::cxx ? plan.languages.begin() : plan.languages.end(),
                          compiler.language);
  if (with_cuda && check_cuda_host(tested).empty())
    plan.languages.push_back(Language::cuda);
  if (plan.languages.size() > 1)
    if (const std::optional<Finding> fault = ProjectDiagnosis(tested, plan).finding())
      return {*fault};
  return {};
}

} // namespace buildprobe
