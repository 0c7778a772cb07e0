#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/bundle_folder.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"
#include "pipeline/try_run.hpp"

namespace buildprobe {
namespace {

void print_try_run_ends(const Arguments& arguments, const std::map<std::string, std::string>& ends,
                        const std::string& file) {
  if (arguments.has("json")) {
    Json::Object checks;
    for (const auto& [variable, end] : ends)
      checks.push_back({variable, {end}});
    print_raw(json_text({Json::Object{{"format", {1LL}}, {"checks", {checks}}}}));
    return;
  }
  for (const auto& [variable, end] : ends)
    print(Stream::results, format_text("{}: {}\n", variable, end));
  if (ends.empty())
    print(Stream::results, "CMake asked for no try_run answers.\n");
  print(Stream::results, format_text("Configure a fresh build folder with -C {}\n", quote_shell(file)));
}

int run_try_run(const Arguments& arguments) {
  const TryRunOptions options{arguments.value("build-dir"), arguments.operands, arguments.has("runner"),
                              arguments.value("results")};
  if (options.build_folder.has_value() != arguments.operands.empty())
    throw InputError("`try-run` needs either --build-dir DIR, or `--` and the arguments of a configure");
  if (!options.build_folder && (arguments.has("bundle") || arguments.has("results")))
    throw InputError("--bundle and --results need --build-dir, whose programs stay the same in between");
  if (const auto folder = arguments.value("bundle")) {
    // Our control must be the very program that the later command builds.
    Arguments as_later = arguments;
    as_later.options["results"] = {};
    Session session(as_later);
    write_bundle(arguments, *folder, try_run_programs(session, options), "try-run");
    return exit_status::done;
  }
  Session session(arguments);
  const std::string file = arguments.value("output").value_or("try-run.cmake");
  print_try_run_ends(arguments, answer_try_runs(session, options, file), file);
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
