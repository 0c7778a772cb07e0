#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/bundle_folder.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"
#include "pipeline/bundle.hpp"

namespace buildprobe {
namespace {

int run_bundle(const Arguments& arguments) {
  // The programs must be those that the later command builds, so take the settings that its --results will bring.
  Arguments as_later = arguments;
  as_later.options["results"] = {};
  Session session(as_later);
  BundleOptions options{.questions = arguments.operands};
  if (arguments.operands.empty() || arguments.has("profile"))
    options.profiles = profile_names_from(arguments);
  const BundleJobs bundle = build_bundle_jobs(session, options);
  print_findings(Stream::diagnostics, bundle.findings, true);
  if (bundle.is_broken)
    return exit_status::broken;
  if (bundle.jobs.empty())
    throw InputError("there is nothing to bundle: no probe that was asked for builds a program to run");
  const std::string next = arguments.operands.empty() ? "run" : "check";
  write_bundle(arguments, arguments.value("output").value_or("buildprobe-bundle"), bundle.jobs, next);
  return exit_status::done;
}

} // namespace

void write_bundle(const Arguments& arguments, const std::string& folder, const std::vector<RunJob>& jobs,
                  const std::string& next) {
  const auto programs = static_cast<long long>(write_bundle_folder(folder, jobs));
  if (arguments.has("json"))
    return print_raw(
        json_text({Json::Object{{"format", {json_format}}, {"folder", {folder}}, {"programs", {programs}}}}));
  print(Stream::results, format_text("Wrote {} programs to {}. Copy it to the target, and there:\n"
                                     "  sh {} >results.txt\n"
                                     "Then here, with the same options:\n"
                                     "  buildprobe {} --results results.txt\n",
                                     programs, folder, quote_shell(folder + "/run.sh"), next));
}

CommandSpec bundle_command() {
  return {"bundle",
          "[QUESTION...]",
          "Write the programs that must run, with a script, for a machine that cannot be reached",
          "Takes the profile as `run` does, or else the questions given. The target needs only sh and the usual file "
          "tools. Give what the script prints to `run` or `check` with --results.",
          {"buildprobe bundle --toolchain board.cmake -o bundle", "sh bundle/run.sh >results.txt   # on the board",
           "buildprobe run --toolchain board.cmake --results results.txt"},
          {{"profile", "NAME|FILE", "The profile; may be repeated"},
           {"output,o", "DIR", "The bundle's folder (default: buildprobe-bundle)"}},
          true,
          run_bundle};
}

} // namespace buildprobe
