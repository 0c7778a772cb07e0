// A program that fails has not always run wrong. It may never have started, the CPU may lack an instruction, or the
// emulator may be at fault, and none of these may turn a backend off. So a trivial program is run first as a control,
// and each way of ending is given its own cause.
#include "probe/programs/run_stage.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "probe/sanity.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The status with which a probe says that this machine lacks what it needs, as in Automake's tests.
constexpr int cannot_run_here = 77;
/// A shell or an emulator reports the signals 1 to 31 as these statuses.
constexpr int first_signal_status = 129, last_signal_status = 159;
/// For a reason, which is one line, and for each stream in the evidence.
constexpr std::size_t longest_complaint = 300, longest_stream = 16 << 10;

void conclude(Result& result, Runs runs, Cause cause, std::string reason) {
  result.runs = runs;
  result.cause = cause;
  result.reason = std::move(reason);
}

/// Adds what the program said on standard error, without an emulator's remarks.
std::string with_complaint(const std::string& reason, const Outcome& outcome) {
  for (const std::string_view line : split_lines(outcome.errors))
    if (!trim(line).empty() && !is_emulator_remark(line))
      return format_text("{}: {}", reason, trim(line).substr(0, longest_complaint));
  return reason;
}

Step step_of(const Executor& executor, const RunJob& job, const Outcome& outcome) {
  return {Stage::run, executor.command_for(job), "",
          outcome.output.substr(0, longest_stream) + outcome.errors.substr(0, longest_stream), describe_end(outcome)};
}

/// For a run that did not exit 0.
void judge_failure(const Probe& probe, const Target& target, const Outcome& outcome, Result& result) {
  constexpr int kill_signal = 9;
  const Step& step = result.evidence.back();
  const bool crashed = outcome.end == Outcome::End::signalled || outcome.code < 0 ||
                       (outcome.code >= first_signal_status && outcome.code <= last_signal_status);
  if (outcome.end == Outcome::End::timed_out)
    conclude(result, Runs::error, Cause::timeout, "the program did not finish in time");
  else if (outcome.end == Outcome::End::not_started)
    conclude(result, Runs::unknown, Cause::cannot_execute, with_complaint("the program could not be started", outcome));
  else if (loader_failed(outcome, target))
    conclude(result, Runs::unknown, Cause::loader_fails,
             with_complaint("the loader could not start the program (" + step.end + ")", outcome));
  else if (ended_by_signal(step, kill_signal))
    conclude(result, Runs::error, Cause::crash, "the program was killed, perhaps for lack of memory");
  else if (outcome.end == Outcome::End::exited && outcome.code == cannot_run_here)
    conclude(result, Runs::no, Cause::cpu_lacks_feature, with_complaint("this machine cannot run it", outcome));
  else if (probe.kind == ProbeKind::instruction_set && hit_illegal_instruction(step, target))
    conclude(result, Runs::no, Cause::cpu_lacks_feature, "this CPU lacks the instruction");
  else if (crashed || hit_illegal_instruction(step, target))
    conclude(result, Runs::wrong, Cause::crash, with_complaint("it crashed (" + step.end + ")", outcome));
  else if (contains("\n" + outcome.errors, "\nunstable: "))
    conclude(result, Runs::wrong, Cause::unstable_result,
             with_complaint("its result changes from run to run", outcome));
  else
    conclude(result, Runs::wrong, Cause::wrong_result,
             with_complaint("its own check failed (" + step.end + ")", outcome));
}

/// Where the flags are the user's and some about warnings, the sanity check has already built the same program.
ToolResult control_program(const ProbeContext& context, const Compiler& compiler, const BaseFlags& flags) {
  const Words about_warnings = concat(info_of(compiler).no_error_flags, info_of(compiler).complaint_flags);
  if (flags.compile == concat(compiler.user_flags(), about_warnings) && flags.link == compiler.link_flags)
    if (ToolResult known = build_control(context.invoker, compiler, false); known.ok())
      return known;
  return build_control(context.invoker, with_base_flags(compiler, flags), false);
}

} // namespace

std::optional<Result> RunStage::hidden_status_fault(const ProbeContext& context, const Compiler& compiler,
                                                    const BaseFlags& flags) {
  const Words& runner = context.toolchain.request.runner;
  if (runner.empty() || !executor_.runs_on_demand())
    return std::nullopt;
  Check check = link_check(compiler, flags.compile, info_of(compiler.language).failing_program, flags.link);
  check.last_stage = Stage::run;
  const BuildResult built = build_check(context.invoker, check);
  if (!built.ok())
    return std::nullopt;
  const RunJob job = run_job_of(check, built.last().artifact, context.invoker.settings());
  const Outcome outcome = executor_.run(job);
  if (!outcome.succeeded())
    return std::nullopt;
  Result result = yes_because({step_of(executor_, job, outcome)});
  conclude(result, Runs::unknown, Cause::cannot_execute,
           format_text("{} reports success even for a program that fails", runner[0]));
  return result;
}

std::optional<Result> RunStage::control_fault(const ProbeContext& context, Language language, Purpose purpose) {
  const Compiler& compiler = context.compiler(info_of(language).host.value_or(language));
  const BaseFlags flags = base_flags(purpose, compiler, context.toolchain);
  const std::string key = Hasher().add_all(compiler.program).add_all(flags.compile).add_all(flags.link).digest();
  return *controls_.get(key, [&]() -> std::optional<Result> {
    const ToolResult control = control_program(context, compiler, flags);
    if (!control.ok()) {
      Result result = failure_of(control);
      result.runs = Runs::error;
      return result;
    }
    const RunJob job{control.artifact, {}, {}, context.invoker.settings().timeout};
    const Outcome outcome = executor_.run(job);
    if (outcome.succeeded() && contains(outcome.output, control_greeting))
      return hidden_status_fault(context, compiler, flags);
    Result result = yes_because({step_of(executor_, job, outcome)});
    const Words& runner = context.toolchain.request.runner;
    const std::string where = runner.empty() ? "" : " through " + runner[0];
    if (!runner.empty() && outcome.end == Outcome::End::not_started && !find_program(runner[0], compiler.context))
      conclude(result, Runs::error, Cause::cannot_execute, "cannot find the runner '" + runner[0] + "'");
    else if (outcome.end == Outcome::End::timed_out)
      conclude(result, Runs::error, Cause::timeout, "not even a trivial program finishes in time" + where);
    else
      conclude(
          result, Runs::unknown, Cause::cannot_execute,
          with_complaint(format_text("not even a trivial program runs{} ({})", where, describe_end(outcome)), outcome));
    if (result.runs == Runs::unknown && loader_failed(outcome, compiler.target))
      result.cause = Cause::loader_fails;
    return result;
  });
}

void RunStage::run(const ProbeContext& context, const Probe& probe, RunJob job, Result& result) {
  if (const std::string obstacle = executor_.obstacle(); !obstacle.empty())
    return conclude(result, Runs::unknown, Cause::no_runner, obstacle);
  const auto control_fails = [&](Purpose purpose) {
    const std::optional<Result> fault = control_fault(context, probe.language, purpose);
    if (fault) {
      conclude(result, fault->runs, fault->cause, fault->reason);
      result.evidence.push_back(fault->evidence.back());
    }
    return fault.has_value();
  };
  if (control_fails(Purpose::feature))
    return;
  job.unset_variables = probe.unset_variables;
  job.timeout = context.invoker.settings().timeout;
  if (probe.timeout_seconds)
    job.timeout =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::duration<double>(*probe.timeout_seconds));
  const std::optional<std::string> built_value = result.value;
  for (int round = 0; round < std::max(probe.repeat, 1); ++round) {
    const Outcome outcome = executor_.run(job);
    const std::string value = replace_all(trim(outcome.output), "\r\n", "\n");
    if (round == 0 || !outcome.succeeded() || value != result.value)
      result.evidence.push_back(step_of(executor_, job, outcome));
    if (!outcome.succeeded()) {
      result.value.reset();
      judge_failure(probe, context.toolchain.target, outcome, result);
      if (round > 0 && result.cause == Cause::wrong_result)
        conclude(result, Runs::wrong, Cause::unstable_result,
                 with_complaint("it was right at first, and wrong in a later run", outcome));
      // A sanitizer's runtime, for one, may not work under an emulator.
      if (result.runs == Runs::wrong && probe.kind == ProbeKind::payload &&
          !hit_illegal_instruction(result.evidence.back(), context.toolchain.target))
        control_fails(Purpose::payload);
      return;
    }
    if (round > 0 && value != result.value) {
      result.value.reset();
      return conclude(result, Runs::wrong, Cause::unstable_result, "its output changes from run to run");
    }
    result.value = value;
  }
  if (probe.value_from != ValueSource::output)
    result.value = built_value;
  else if (result.value && result.value->empty())
    result.value.reset();
  result.runs = Runs::yes;
}

} // namespace buildprobe
