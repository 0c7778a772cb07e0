#include "probe/programs/run_stage.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "probe/sanity.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr int cannot_run_here = 77;

void conclude(Result& result, Runs runs, Cause cause, std::string reason) {
  result.runs = runs;
  result.cause = cause;
  result.reason = std::move(reason);
}

/// Adds what the program said on standard error, without an emulator's remarks.
std::string with_complaint(const std::string& reason, const Outcome& outcome) {
  for (const std::string_view line : split_lines(outcome.errors))
    if (!trim(line).empty() &&
        !(line.starts_with("qemu") && contains_any(line, {"warning:", "uncaught target signal"})))
      return reason + ": " + std::string(trim(line).substr(0, 300));
  return reason;
}

bool ended_by_signal(const Step& step, int signal) {
  return step.end == "signal " + std::to_string(signal) || step.end == "exit " + std::to_string(128 + signal);
}

Step step_of(const Executor& executor, const RunJob& job, const Outcome& outcome) {
  constexpr std::size_t longest = 16 << 10;
  return {Stage::run, executor.command_for(job), "",
          outcome.output.substr(0, longest) + outcome.errors.substr(0, longest), describe_end(outcome)};
}

/// For a run that did not exit 0.
void judge_failure(const Probe& probe, const Target& target, const Outcome& outcome, Result& result) {
  constexpr int kill_signal = 9;
  const Step& step = result.evidence.back();
  const bool crashed =
      outcome.end == Outcome::End::signalled || outcome.code < 0 || (outcome.code > 128 && outcome.code < 160);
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

} // namespace

bool loader_failed(const Outcome& outcome, const Target& target) {
  // A missing DLL is 0xC0000135, of which Wine passes on the low byte; 0xC0000139 is a missing entry point.
  const bool lacks_dll =
      target.os == "windows" && is_one_of(describe_end(outcome), {"exit 53", "exit 3221225781", "exit 3221225785"});
  return !outcome.succeeded() &&
         (lacks_dll ||
          contains_any(outcome.errors, {"error while loading shared libraries", "symbol lookup error",
                                        "' not found (required by", "Library not loaded", "Symbol not found",
                                        "Error loading shared library", "Error relocating", "Could not open '/lib"}));
}

bool hit_illegal_instruction(const Step& step, const Target& target) {
  constexpr int illegal_instruction = 4, arithmetic_fault = 8;
  // Windows ends it with 0xC000001D, of which Wine passes on the low byte.
  return step.stage == Stage::run && (ended_by_signal(step, illegal_instruction) ||
                                      (target.arch == "s390x" && ended_by_signal(step, arithmetic_fault)) ||
                                      (target.os == "windows" && is_one_of(step.end, {"exit 29", "exit 3221225501"})));
}

std::optional<Result> RunStage::control_fault(const ProbeContext& context, Language language, Purpose purpose) {
  const Compiler& compiler = context.compiler(language == Language::cuda ? Language::cxx : language);
  const BaseFlags flags = base_flags(purpose, compiler, context.toolchain);
  const std::string key = Hasher().add_all(compiler.program).add_all(flags.compile).add_all(flags.link).digest();
  return *controls_.get(key, [&]() -> std::optional<Result> {
    const ToolResult control = build_control(context.invoker, with_base_flags(compiler, flags), false);
    if (!control.ok()) {
      Result result = failure_of(control);
      result.runs = Runs::error;
      return result;
    }
    const RunJob job{control.artifact, {}, {}, context.invoker.settings().timeout};
    const Outcome outcome = executor_.run(job);
    if (outcome.succeeded() && contains(outcome.output, control_greeting))
      return std::nullopt;
    Result result = yes_because({step_of(executor_, job, outcome)});
    const Words& runner = context.toolchain.request.runner;
    const std::string where = runner.empty() ? "" : " through " + runner[0];
    if (!runner.empty() && outcome.end == Outcome::End::not_started && !find_program(runner[0]))
      conclude(result, Runs::error, Cause::cannot_execute, "cannot find the runner '" + runner[0] + "'");
    else if (outcome.end == Outcome::End::timed_out)
      conclude(result, Runs::error, Cause::timeout, "not even a trivial program finishes in time" + where);
    else
      conclude(result, Runs::unknown,
               loader_failed(outcome, compiler.target) ? Cause::loader_fails : Cause::cannot_execute,
               with_complaint("not even a trivial program runs" + where + " (" + describe_end(outcome) + ")", outcome));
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
  job.timeout = probe.timeout_seconds ? std::chrono::milliseconds(static_cast<long long>(*probe.timeout_seconds * 1000))
                                      : context.invoker.settings().timeout;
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
  if (result.value && result.value->empty())
    result.value.reset();
  result.runs = Runs::yes;
}

} // namespace buildprobe
