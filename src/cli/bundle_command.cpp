#include "base/quote.hpp"
#include "cli/bundle_folder.hpp"
#include "cli/commands.hpp"
#include "cli/each_slice.hpp"
#include "cli/output_folder.hpp"
#include "cli/terminal.hpp"
#include "emit/outputs.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "probe/identify.hpp"
#include "probe/remote/bundle.hpp"
#include "probe/sanity.hpp"
#include "resolve/resolve.hpp"

namespace buildprobe {
namespace {

Words questions_to_bundle(const Arguments& arguments, Catalog& catalog) {
  if (!arguments.operands.empty() && !arguments.has("profile"))
    return arguments.operands;
  const Profile profile = load_profiles(profile_names_from(arguments), catalog);
  return concat(required_questions(profile, {}, catalog), arguments.operands);
}

int run_bundle(const Arguments& arguments) {
  // The programs must be those that the later command builds.
  Arguments as_later = arguments;
  as_later.options["results"] = {};
  Session session(as_later);
  const Words questions = questions_to_bundle(arguments, session.catalog);
  std::vector<RunJob> jobs;
  Report report;
  const int status = for_each_slice(session, report, [&](Report& slice) {
    slice.toolchain = identify_toolchain(session.invoker, session.request(), session.catalog,
                                         languages_for(questions, session.catalog));
    const Sanity sanity = check_sanity(session.invoker, slice.toolchain);
    slice.findings = sanity.findings;
    if (sanity.health == Sanity::Health::broken)
      return exit_status::broken;
    for (const RunJob& job : jobs_to_answer(session.invoker, slice.toolchain, session.catalog, questions))
      jobs.push_back(job);
    if (!jobs.empty())
      for (const RunJob& job : payload_controls(session.invoker, slice.toolchain))
        jobs.push_back(job);
    return exit_status::done;
  });
  print_findings(Stream::diagnostics, report.findings, true);
  if (status != exit_status::done)
    return status;
  if (jobs.empty())
    throw InputError("there is nothing to bundle: no probe that was asked for builds a program to run");
  write_bundle(arguments, arguments.value("output").value_or("buildprobe-bundle"), jobs,
               arguments.operands.empty() ? "run" : "check");
  return exit_status::done;
}

} // namespace

void write_bundle(const Arguments& arguments, const std::string& folder, const std::vector<RunJob>& jobs,
                  const std::string& next) {
  if (folder.empty())
    throw InputError("a bundle needs the name of a folder");
  auto files = bundle_files(jobs, generated_mark);
  const fs::path path = to_path(folder);
  const std::string earlier = read_file(path / "run.sh").value_or("");
  write_output_folder(path, {{"run.sh", files.extract("run.sh").mapped()}});
  replace_files(path, files);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored))
    if (const std::string name = path_text(entry.path().filename());
        !files.contains(name) && contains(earlier, "\ntake " + name + " "))
      fs::remove(entry.path(), ignored);

  if (arguments.has("json"))
    return print_raw(json_text(
        {Json::Object{{"format", {1LL}}, {"folder", {folder}}, {"programs", {static_cast<long long>(files.size())}}}}));
  print(Stream::results, "Wrote " + std::to_string(files.size()) + " programs to " + folder +
                             ". Copy it to the target, and there:\n  sh " + quote_shell(folder + "/run.sh") +
                             " >results.txt\nThen here, with the same options:\n  buildprobe " + next +
                             " --results results.txt\n");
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
