#include "frontends/cmake/try_run/try_run.hpp"

#include "base/format.hpp"
#include "format/cmake_cache.hpp"
#include "format/document.hpp"
#include "frontends/cmake/try_run/results_file.hpp"
#include "probe/identify.hpp"
#include "probe/runner_advice.hpp"
#include "probe/sanity.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe::cmake {
namespace {

/// A project may ask its next check only once it has the answer to the last.
constexpr int most_configures = 100;
/// Only a hang takes longer, even with downloads.
constexpr std::chrono::hours longest_configure{2};

/// What the build folder was configured with.
ToolchainRequest request_of_build(CommandRunner& commands, const fs::path& build) {
  Words definitions;
  bool has_cache = false;
  // The first is the copy that data/remote/try_run.cmake makes, since a CMake that crashes writes none.
  for (const char* file : {"buildprobe-cache.txt", "CMakeCache.txt"})
    for (const auto& [name, variable] : parse_cmake_cache(read_file(build / file).value_or(""))) {
      has_cache = true;
      if (name.starts_with("CMAKE_") && !name.starts_with("CMAKE_PROJECT_") &&
          !is_one_of(variable.type, {"INTERNAL", "STATIC"}))
        definitions.push_back(format_text("-D{}={}", name, variable.value));
    }
  if (!has_cache)
    throw InputError(Location{path_text(build)}, "there is no CMakeCache.txt to take the toolchain from");
  ToolchainRequest request;
  read_cmake_definitions(cmake_definitions(definitions), commands, request);
  return request;
}

ProgramsToRun programs_of_build(const fs::path& build, bool cmake_crashed) {
  ProgramsToRun programs = parse_try_run_requests(read_file(build / "TryRunResults.cmake").value_or(""));
  if (!cmake_crashed)
    return programs;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(build / "CMakeFiles", ignored))
    if (std::optional<Check> check = check_left_by_crash(entry.path()))
      programs.emplace_back(std::move(*check), path_text(entry.path()));
  return programs;
}

} // namespace

bool TryRunAnswers::take_requests(const fs::path& build, bool cmake_crashed) {
  requests_ = {};
  for (auto& [check, path] : programs_of_build(build, cmake_crashed)) {
    if (answers_.contains(check.name))
      continue;
    if (!control_)
      build_own_control(build);
    std::optional<std::string> program = read_file(to_path(path));
    if (!program)
      throw InputError(Location{path_text(build / "TryRunResults.cmake")},
                       format_text("the program {} is gone; configure again", path));
    requests_.entries.push_back(
        {std::move(check),
         {.builds = true, .compiles = true, .program = std::move(*program), .source = Answer::Source::build_system}});
  }
  return !requests_.entries.empty();
}

RunJob TryRunAnswers::job_of(const JournalEntry& request) const {
  return run_job_of(request.check, make_artifact(control_->name, request.answer.program), setup_.invoker.settings());
}

std::vector<RunJob> TryRunAnswers::jobs() const {
  std::vector<RunJob> jobs{run_job_of({}, *control_, setup_.invoker.settings())};
  for (const JournalEntry& request : requests_.entries)
    jobs.push_back(job_of(request));
  return jobs;
}

void TryRunAnswers::answer_requests() {
  if (!executor_)
    start_executor();
  for (const JournalEntry& request : requests_.entries) {
    const std::string& variable = request.check.name;
    const Outcome outcome = executor_->run(job_of(request));
    if (outcome.end == Outcome::End::timed_out || outcome.end == Outcome::End::not_started ||
        loader_failed(outcome, toolchain_.target))
      throw SystemError(format_text("the program of {} gave no answer ({}) {}", variable, describe_end(outcome),
                                    trim(outcome.errors)));
    const std::string answer = try_run_answer(request.check, outcome);
    if (answers_.emplace(variable, answer).first->second != answer)
      throw SystemError(format_text("the project uses {} for several try_run checks whose results differ, and CMake "
                                    "takes only one answer for it",
                                    variable));
    ends_[variable] = describe_end(outcome);
  }
}

void TryRunAnswers::configure_until_answered(const Words& arguments) {
  const fs::path inputs = setup_.invoker.make_folder();
  write_file(inputs / "no-emulator.cmake", builtin_content("data/remote/try_run.cmake").value_or(""));
  const Words own{"cmake", "-C", path_text(inputs / "answers.cmake"),
                  "-DCMAKE_PROJECT_INCLUDE=" + path_text(inputs / "no-emulator.cmake")};
  for (int round = 0; round < most_configures; ++round) {
    // Each configure is fresh, because a check that CMake could not run stays in the cache as a failure.
    const fs::path build = setup_.invoker.make_folder();
    write_file(inputs / "answers.cmake", script());
    const Outcome configured = setup_.commands.run(
        {.words = concat(concat(own, arguments), {"-B", path_text(build)}), .timeout = longest_configure});
    if (configured.end == Outcome::End::not_started)
      throw SystemError("cmake is needed to configure the project: " + configured.errors);
    if (take_requests(build, configured.end == Outcome::End::signalled))
      answer_requests();
    else if (configured.succeeded())
      return;
    else
      throw SystemError(format_text("the configure fails ({}) with every try_run that it asked about answered:\n{}",
                                    describe_end(configured), configured.errors));
  }
  throw SystemError(format_text("the project still asks for new try_run answers after {} configures", most_configures));
}

std::string TryRunAnswers::script() const {
  std::string text;
  for (const auto& [variable, lines] : answers_)
    text += lines;
  return text;
}

void TryRunAnswers::build_own_control(const fs::path& build) {
  ToolchainRequest request = request_of_build(setup_.commands, build);
  request.runner = setup_.runner.value_or(request.runner);
  const Language language = request.cc.empty() ? Language::cxx : Language::c;
  toolchain_ = identify_toolchain(setup_.invoker, request, setup_.catalog, {language});
  const ToolResult control = build_control(setup_.invoker, toolchain_.compilers.at(language), false);
  if (!control.ok())
    throw SystemError("the project's toolchain cannot build a trivial program:\n" + control.step.output);
  control_ = control.artifact;
}

void TryRunAnswers::start_executor() {
  const std::vector<RunJob> known = jobs();
  executor_ = setup_.make_executor(toolchain_, known);
  std::string obstacle = executor_->obstacle();
  if (obstacle.empty()) {
    const Outcome outcome = executor_->run(known.front());
    if (outcome.succeeded() && contains(outcome.output, control_greeting))
      return;
    obstacle = format_text("not even a trivial program runs ({}) {}", describe_end(outcome), trim(outcome.errors));
  }
  Finding advice;
  advise_runner({setup_.invoker, toolchain_, setup_.catalog}, advice);
  if (!advice.fix.empty())
    obstacle += "\n" + advice.fix;
  throw SystemError(obstacle);
}

} // namespace buildprobe::cmake
