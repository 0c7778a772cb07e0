#include "base/builtin_files.hpp"
#include "base/quote.hpp"
#include "cli/bundle_folder.hpp"
#include "cli/commands.hpp"
#include "cli/output_folder.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "emit/outputs.hpp"
#include "format/json.hpp"
#include "frontends/cmake/try_run/results_file.hpp"
#include "probe/identify.hpp"
#include "probe/programs/run_stage.hpp"
#include "probe/remote/bundle.hpp"
#include "probe/runner_advice.hpp"
#include "probe/sanity.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

/// A project may ask its next check only once it has the answer to the last.
constexpr int most_configures = 100;

/// What the build folder was configured with.
ToolchainRequest request_of_build(Session& session, const fs::path& build) {
  const std::string cache =
      read_file(build / "buildprobe-cache.txt").value_or("") + read_file(build / "CMakeCache.txt").value_or("");
  if (cache.empty())
    throw InputError(Location{path_text(build)}, "there is no CMakeCache.txt to take the toolchain from");
  Words definitions;
  for (const std::string_view line : split_lines(cache))
    if (line.starts_with("CMAKE_") && !contains_any(line, {":INTERNAL=", ":STATIC=", "CMAKE_PROJECT_"}))
      definitions.push_back("-D" + std::string(line));
  ToolchainRequest request;
  read_cmake_definitions(cmake_definitions(definitions), *session.runner, request);
  return request;
}

std::vector<TryRunCheck> checks_of_build(const fs::path& build, bool crashed) {
  auto checks = parse_try_run_requests(read_file(build / "TryRunResults.cmake").value_or(""));
  if (!crashed)
    return checks;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(build / "CMakeFiles", ignored))
    if (const auto check = check_left_by_crash(entry.path()))
      checks.push_back(*check);
  return checks;
}

class TryRunAnswers {
public:
  explicit TryRunAnswers(const Arguments& arguments) : arguments_(arguments), session_(arguments) {}

  /// Reads what the build folder asks for, and returns whether anything is new.
  bool take_requests(const fs::path& build, bool crashed = false) {
    checks_ = checks_of_build(build, crashed);
    std::erase_if(checks_, [&](const TryRunCheck& check) { return answers_.contains(check.variable); });
    if (checks_.empty())
      return false;
    if (jobs_.empty())
      build_own_control(build);
    jobs_.resize(1);
    for (const TryRunCheck& check : checks_) {
      const auto bytes = read_file(to_path(check.program));
      if (!bytes)
        throw InputError(Location{path_text(build / "TryRunResults.cmake")},
                         "the program " + check.program + " is gone; configure again");
      jobs_.push_back({{jobs_[0].program.name, std::make_shared<const std::string>(*bytes)},
                       {},
                       check.arguments,
                       jobs_[0].timeout});
    }
    return true;
  }

  void answer_requests() {
    if (!executor_)
      start_executor();
    for (std::size_t index = 0; index < checks_.size(); ++index) {
      const TryRunCheck& check = checks_[index];
      const Outcome outcome = executor_->run(jobs_[index + 1]);
      if (outcome.end == Outcome::End::timed_out || outcome.end == Outcome::End::not_started ||
          loader_failed(outcome, toolchain_.target))
        throw SystemError("the program of " + check.variable + " gave no answer (" + describe_end(outcome) + ") " +
                          std::string(trim(outcome.errors)));
      const std::string answer = try_run_answer(check, outcome);
      if (answers_.emplace(check.variable, answer).first->second != answer)
        throw SystemError("the project uses " + check.variable +
                          " for several try_run checks whose results differ, and CMake takes only one answer for it");
      ends_[check.variable] = describe_end(outcome);
    }
  }

  /// Each configure is fresh, because a check that CMake could not run stays in the cache as a failure.
  void configure_until_answered() {
    const fs::path inputs = session_.invoker.make_folder();
    for (const BuiltinFile& file : builtin_files())
      if (file.path == "data/remote/try_run.cmake")
        write_file(inputs / "no-emulator.cmake", file.content);
    for (int round = 0; round < most_configures; ++round) {
      const fs::path build = session_.invoker.make_folder();
      write_file(inputs / "answers.cmake", script());
      const Words own{"cmake", "-C", path_text(inputs / "answers.cmake"),
                      "-DCMAKE_PROJECT_INCLUDE=" + path_text(inputs / "no-emulator.cmake")};
      const Outcome configured =
          session_.runner->run({.words = concat(concat(own, arguments_.operands), {"-B", path_text(build)}),
                                .timeout = std::chrono::hours(2)});
      if (configured.end == Outcome::End::not_started)
        throw SystemError("cmake is needed to configure the project: " + configured.errors);
      if (!take_requests(build, configured.end == Outcome::End::signalled)) {
        if (!configured.succeeded())
          throw SystemError("the configure fails (" + describe_end(configured) +
                            ") with every try_run that it asked about answered:\n" + configured.errors);
        return;
      }
      answer_requests();
    }
    throw SystemError("the project still asks for new try_run answers after " + std::to_string(most_configures) +
                      " configures");
  }

  const std::vector<RunJob>& jobs() const { return jobs_; }

  void write(const std::string& file) const {
    const fs::path path = fs::absolute(to_path(file));
    write_output_folder(path.parent_path(), {{path_text(path.filename()), script()}});
    Json::Object checks;
    std::string lines;
    for (const auto& [variable, end] : ends_) {
      checks.push_back({variable, {end}});
      lines.append(variable).append(": ").append(end).append("\n");
    }
    if (arguments_.has("json"))
      print_raw(json_text({Json::Object{{"format", {1LL}}, {"checks", {checks}}}}));
    else
      print(Stream::results, (lines.empty() ? "CMake asked for no try_run answers.\n" : lines) +
                                 "Configure a fresh build folder with -C " + quote_shell(file) + "\n");
  }

private:
  std::string script() const {
    std::string text = "# " + std::string(generated_mark) + ". Load it with `cmake -C`.\n";
    for (const auto& entry : answers_)
      text += entry.second;
    return text;
  }

  void build_own_control(const fs::path& build) {
    ToolchainRequest request = request_of_build(session_, build);
    if (arguments_.has("runner"))
      request.runner = session_.request().runner;
    const Language language = request.cc.empty() ? Language::cxx : Language::c;
    toolchain_ = identify_toolchain(session_.invoker, request, session_.catalog, {language});
    const ToolResult control = build_control(session_.invoker, toolchain_.compilers.at(language), false);
    if (!control.ok())
      throw SystemError("the project's toolchain cannot build a trivial program:\n" + control.step.output);
    jobs_ = {{control.artifact, {}, {}, session_.invoker.settings().timeout}};
  }

  /// Any exit status is an answer here, so a runner that fails everything must not get that far.
  void start_executor() {
    const auto results = arguments_.value("results");
    executor_ = results ? make_results_executor(*results, jobs_) : session_.executor(toolchain_);
    std::string obstacle = executor_->obstacle();
    if (obstacle.empty())
      if (const Outcome outcome = executor_->run(jobs_[0]);
          !outcome.succeeded() || !contains(outcome.output, control_greeting))
        obstacle =
            "not even a trivial program runs (" + describe_end(outcome) + ") " + std::string(trim(outcome.errors));
    if (obstacle.empty())
      return;
    Finding advice;
    advise_runner({session_.invoker, toolchain_, session_.catalog}, advice);
    throw SystemError(obstacle + (advice.fix.empty() ? "" : "\n" + advice.fix));
  }

  const Arguments& arguments_;
  Session session_;
  Toolchain toolchain_;
  std::unique_ptr<Executor> executor_;
  std::vector<TryRunCheck> checks_;
  std::vector<RunJob> jobs_; ///< The control, then one for each of `checks_`.
  std::map<std::string, std::string> answers_, ends_;
};

int run_try_run(const Arguments& arguments) {
  const auto build = arguments.value("build-dir");
  if (build.has_value() != arguments.operands.empty())
    throw InputError("`try-run` needs either --build-dir DIR, or `--` and the arguments of a configure");
  if (!build && (arguments.has("bundle") || arguments.has("results")))
    throw InputError("--bundle and --results need --build-dir, whose programs stay the same in between");
  Arguments reproducibly = arguments;
  if (arguments.has("bundle"))
    reproducibly.options["results"] = {};
  TryRunAnswers answers(reproducibly);
  if (!build) {
    answers.configure_until_answered();
  } else if (!answers.take_requests(to_path(*build))) {
    throw InputError(Location{*build}, "no TryRunResults.cmake here asks for anything; CMake writes it when a cross "
                                       "configure without an emulator meets a try_run");
  } else if (const auto folder = arguments.value("bundle")) {
    write_bundle(arguments, *folder, answers.jobs(), "try-run");
    return exit_status::done;
  } else {
    answers.answer_requests();
  }
  answers.write(arguments.value("output").value_or("try-run.cmake"));
  return exit_status::done;
}

} // namespace

CommandSpec try_run_command() {
  return {
      "try-run",
      "[-- CMAKE_ARGS...]",
      "Measure the answers to a CMake project's try_run checks, for a cross build",
      "Configures in a scratch folder until every check has its answer, or answers what an earlier configure left "
      "in --build-dir. The toolchain is the project's own.",
      {"buildprobe try-run --runner 'ssh pi@board' -- -S . --toolchain board.cmake",
       "cmake -C try-run.cmake -S . -B build --toolchain board.cmake",
       "buildprobe try-run --build-dir failed-build --bundle bundle"},
      {{"runner", "COMMAND", "Run programs through this emulator, or 'ssh HOST' (default: the toolchain's emulator)"},
       {"build-dir", "DIR", "A build folder that holds a TryRunResults.cmake"},
       {"bundle", "DIR", "Write the programs of --build-dir as a bundle, and run nothing"},
       {"results", "FILE", "Answer from what that bundle's script printed"},
       {"output,o", "FILE", "The answers, for cmake -C (default: try-run.cmake)"}},
      false,
      run_try_run};
}

} // namespace buildprobe
