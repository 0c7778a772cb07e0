#include "pipeline/try_run.hpp"

#include "base/format.hpp"
#include "emit/outputs.hpp"
#include "frontends/cmake/try_run/try_run.hpp"
#include "pipeline/output_folder.hpp"
#include "probe/remote/bundle.hpp"

namespace buildprobe {
namespace {

cmake::TryRunSetup try_run_setup(Workspace& workspace, const TryRunOptions& options) {
  cmake::TryRunSetup setup{workspace.invoker, *workspace.runner, workspace.catalog};
  if (options.has_runner)
    setup.runner = workspace.request().runner;
  setup.make_executor = [&](const Toolchain& toolchain, const std::vector<RunJob>& jobs) {
    return options.results_file ? make_results_executor(*options.results_file, jobs) : workspace.executor(toolchain);
  };
  return setup;
}

void take_requests(cmake::TryRunAnswers& answers, const std::string& build_folder) {
  if (!answers.take_requests(to_path(build_folder)))
    throw InputError(Location{build_folder}, "no TryRunResults.cmake here asks for anything; CMake writes it when a "
                                             "cross configure without an emulator meets a try_run");
}

} // namespace

std::vector<RunJob> try_run_programs(Workspace& workspace, const TryRunOptions& options) {
  cmake::TryRunAnswers answers(try_run_setup(workspace, options));
  take_requests(answers, options.build_folder.value_or(""));
  return answers.jobs();
}

std::map<std::string, std::string> answer_try_runs(Workspace& workspace, const TryRunOptions& options,
                                                   const std::string& file) {
  cmake::TryRunAnswers answers(try_run_setup(workspace, options));
  if (options.build_folder) {
    take_requests(answers, *options.build_folder);
    answers.answer_requests();
  } else {
    answers.configure_until_answered(options.cmake_arguments);
  }
  const fs::path path = fs::absolute(to_path(file));
  const std::string script = format_text("# {}. Load it with `cmake -C`.\n{}", generated_mark, answers.script());
  write_output_folder(path.parent_path(), {{path_text(path.filename()), script}});
  return answers.ends();
}

} // namespace buildprobe
