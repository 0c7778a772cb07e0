// The parts of two MPIs fit together well enough to hide that they are mixed: one's launcher starts the other's program
// as two worlds of one rank each, and reports success. So no part is trusted by its name. Wrappers agree if the linker
// takes MPI_Init from one file for all of them, and the launcher fits if two ranks find each other.
#include "probe/mpi/mpi_probe.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/mpi/launch.hpp"
#include "probe/mpi/wrappers.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool are_two_libraries(const std::string& first, const std::string& second) {
  return !first.empty() && !second.empty() && !is_same_file(first, second);
}

class MpiProbeRun {
public:
  MpiProbeRun(const ProbeContext& context, RunStage& run_stage, const Probe& probe, const std::vector<Result>& needs)
      : context_(context), run_stage_(run_stage), probe_(probe), needs_(needs), trial_(context),
        tools_(find_mpi_tools(context.toolchain.request)), for_c_(read_mpi_wrapper(trial_, tools_.front())) {}

  Evaluation evaluate() {
    const std::string& language = info_of(probe_.language).cmake_name;
    const auto tool =
        std::find_if(tools_.begin(), tools_.end(), [&](const MpiTool& each) { return each.language == language; });
    const bool is_for_c = tool == tools_.begin() || tool == tools_.end();
    const MpiWrapper wrapper = is_for_c ? for_c_ : read_mpi_wrapper(trial_, *tool);
    if (const std::optional<Finding> fault = fault_of(wrapper)) {
      Result result = no_because(Cause::missing_tool, fault->message);
      result.findings = {*fault};
      return {{result}};
    }

    supplied_ = {.builds = Builds::yes,
                 .flags = wrapper.flags,
                 .link_flags = wrapper.line.link_flags,
                 .libraries = wrapper.line.libraries};
    if (needs_.empty())
      choose_launcher();
    Evaluation evaluation = evaluate_with_supplied(context_, run_stage_, probe_, needs_, supplied_);
    Result& result = evaluation.built.result;
    if (result.builds == Builds::no && wrapper.tool.command.empty()) {
      result.reason = format_text("cannot find {} on PATH, {} is not set, and without it: {}", wrapper.tool.name,
                                  wrapper.tool.variable, result.reason);
      result.cause = Cause::missing_tool;
      result.is_explained = true;
      return evaluation;
    }
    if (result.builds == Builds::yes)
      if (const auto finding = other_compiler_finding(context_, wrapper, context_.compiler(probe_.language)))
        result.findings.push_back(*finding);
    if (result.builds == Builds::no && result.culprits.empty())
      explain_failed_build(wrapper, result);
    if (result.builds == Builds::yes && needs_.empty()) {
      examine_wrappers(result);
      examine_launcher(result);
    }
    return evaluation;
  }

private:
  std::optional<Finding> fault_of(const MpiWrapper& wrapper) const {
    const MpiTool& tool = wrapper.tool;
    if (!wrapper.fault.empty())
      return Finding{.code = "mpi-wrapper-unusable",
                     .severity = tool.named_by.empty() && tool.language != "C" ? Severity::note : Severity::warning,
                     .message = wrapper.fault,
                     .fix = format_text("Set {} to a compiler wrapper of your MPI", tool.variable),
                     .evidence = wrapper.shown.output};
    if (wrapper.library.empty())
      return std::nullopt;
    std::string rival = "the compiler or your link flags bring";
    std::string library = trial_.file_defining("MPI_Init", {});
    if (!are_two_libraries(wrapper.library, library) && !for_c_.library.empty()) {
      rival = for_c_.tool.command.front() + " links";
      library = for_c_.library;
    }
    if (!are_two_libraries(wrapper.library, library))
      return std::nullopt;
    return Finding{.code = "mpi-wrappers-disagree",
                   .message = format_text("Two MPIs are mixed: {} links {}, but {} {}", tool.command.front(),
                                          wrapper.library, rival, library),
                   .fix =
                       format_text("Set {} to the wrapper of the MPI that you mean, and name no other", tool.variable),
                   .evidence = wrapper.shown.output};
  }

  void explain_failed_build(const MpiWrapper& wrapper, Result& result) const {
    const Symptom* symptom = symptom_of(probe_, result);
    // An MPI that merely lies on PATH may be for another target.
    const bool is_meant = symptom != nullptr || !wrapper.tool.named_by.empty();
    Finding finding{.code = "mpi-does-not-build",
                    .severity = is_meant ? Severity::warning : Severity::note,
                    .message = format_text("{} does not build with the flags of {}: {}", probe_.id,
                                           wrapper.tool.command.front(), result.reason),
                    .fix = "Use an MPI that was built for this compiler and target",
                    .evidence = result.evidence.empty() ? "" : result.evidence.back().output};
    if (symptom != nullptr) {
      finding.code = symptom->code;
      finding.message = format_text("{}: {}", symptom->message, result.reason);
      finding.fix = symptom->fix;
    }
    result.findings.push_back(finding);
    result.is_explained = true;
  }

  /// A build is told of the wrappers of all languages, since it would else look for some on its own.
  void examine_wrappers(Result& result) const {
    for (const MpiTool& tool : tools_) {
      if (tool.language.empty())
        continue;
      if (const std::optional<Finding> fault = fault_of(tool.language == "C" ? for_c_ : read_mpi_wrapper(trial_, tool)))
        result.findings.push_back(*fault);
      else if (!tool.command.empty())
        result.build_inputs.push_back({tool.cmake_name, tool.variable, tool.command, true});
    }
  }

  void choose_launcher() {
    const MpiTool& tool = tools_.back();
    std::optional<JobLauncher> launcher;
    if (!run_stage_.runs_here(context_))
      supplied_.reason = "MPI programs are started only on this machine itself, with no runner";
    else if (tool.command.empty())
      supplied_.reason = format_text("cannot find {}", tool.name);
    else if (!is_confinable_mpi(context_, supplied_.flags))
      supplied_.reason = "only Open MPI and MPICH are known to keep to this machine, and this is another MPI";
    else if (launcher = local_mpi_launcher(context_, tool.command.front()); !launcher)
      supplied_.reason =
          tool.command.front() + " is not the launcher of Open MPI or MPICH, and may start jobs elsewhere";
    if (launcher)
      supplied_.launcher = *launcher;
    else
      supplied_.runs = Runs::unknown;
  }

  void examine_launcher(Result& result) const {
    const MpiTool& tool = tools_.back();
    if (supplied_.runs == Runs::unknown) {
      const bool is_missing = tool.command.empty() && !tool.named_by.empty();
      result.findings.push_back({.code = "mpi-not-run",
                                 .severity = is_missing ? Severity::warning : Severity::note,
                                 .message = "MPI is not verified: " + supplied_.reason});
    }
    if (result.runs == Runs::wrong && result.culprits.empty() && blame_launcher(result))
      return;
    if (!tool.command.empty())
      result.build_inputs.push_back({tool.cmake_name, tool.variable, tool.command, true});
  }

  /// For a run that failed. Returns whether the launcher is another MPI's.
  bool blame_launcher(Result& result) const {
    const std::string& launcher = tools_.back().command.front();
    const std::string& output = result.evidence.back().output;
    // These are the words of probes/mpi/ranks.c.
    if (contains(output, "the ranks' sum is wrong"))
      return false;
    const bool is_alone = contains(output, "this rank is alone in its world");
    Finding finding{.code = "mpi-launcher-mismatch",
                    .message = launcher + " is the launcher of another MPI: it starts two worlds of one rank",
                    .fix = "Set MPIEXEC to the launcher that came with the library",
                    .evidence = output};
    // A builder may forbid the sockets or the shared memory that its users' machines allow.
    if (!is_alone) {
      result.runs = Runs::unknown;
      result.cause = Cause::none;
      result.reason = format_text("{} cannot start two ranks here ({})", launcher, result.evidence.back().end);
      finding.code = "mpi-not-run";
      finding.message = "MPI is not verified: " + result.reason;
      finding.fix += ", and allow it sockets on the loopback device and shared memory";
    }
    if (const std::string fitting = fitting_launcher(); !fitting.empty()) {
      finding.fix = "Export MPIEXEC=" + quote_shell(fitting);
      finding.fix_tested = true;
    }
    result.findings.push_back(finding);
    result.is_explained = true;
    return is_alone;
  }

  std::string fitting_launcher() const {
    for (const std::string& program : other_mpi_launchers(context_.toolchain.request, tools_.front())) {
      const std::optional<JobLauncher> launcher = local_mpi_launcher(context_, program);
      if (!launcher || is_same_file(program, tools_.back().command.front()))
        continue;
      Result supplied = supplied_;
      supplied.launcher = *launcher;
      if (evaluate_with_supplied(context_, run_stage_, probe_, needs_, supplied).built.result.runs == Runs::yes)
        return program;
    }
    return {};
  }

  const ProbeContext& context_;
  RunStage& run_stage_;
  const Probe& probe_;
  const std::vector<Result>& needs_;
  LinkTrial trial_;
  std::vector<MpiTool> tools_;
  MpiWrapper for_c_;
  Result supplied_;
};

} // namespace

Evaluation evaluate_mpi_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                              const std::vector<Result>& needs) {
  if (!inheritance_of(context, probe, needs))
    return evaluate_probe(context, run_stage, probe, needs, nullptr);
  return MpiProbeRun(context, run_stage, probe, needs).evaluate();
}

} // namespace buildprobe
