#include "cli/commands.hpp"
#include "cli/each_slice.hpp"
#include "cli/output_folder.hpp"
#include "cli/run_summary.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "diagnose/environment.hpp"
#include "diagnose/toolchain/doctor.hpp"
#include "emit/outputs.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "format/resolved_profile.hpp"
#include "probe/identify.hpp"
#include "probe/sanity.hpp"
#include "probe/speed.hpp"
#include "resolve/losses.hpp"
#include "resolve/resolve.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

Setting setting_of(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string value = equals == std::string::npos ? "" : to_lower(trim(assignment.substr(equals + 1)));
  if (is_one_of(value, {"on", "true", "yes", "1"}))
    return Setting::on;
  if (is_one_of(value, {"off", "false", "no", "0"}))
    return Setting::off;
  if (value != "force")
    throw InputError("--set " + assignment + ": write NAME=on, NAME=off or NAME=force");
  return Setting::force;
}

Policy policy_from(const Arguments& arguments) {
  Policy policy{arguments.value("baseline").value_or(""), {}, arguments.has("require-verified")};
  for (const std::string& assignment : arguments.all("set"))
    policy.settings[std::string(trim(assignment.substr(0, assignment.find('='))))] = setting_of(assignment);
  return policy;
}

Words emit_kinds_from(const Arguments& arguments) {
  Words kinds;
  for (const std::string& list : arguments.all("emit"))
    for (const std::string_view kind : split(list, ','))
      append_new(kinds, {std::string(trim(kind))});
  check_emit_kinds(kinds);
  return kinds;
}

/// The build gets the compilers that we probed, so both are identified; but one that nothing needs and nobody named is
/// left out if it does not work.
Sanity prepare_toolchain(Session& session, const Words& questions, Toolchain& toolchain) {
  const ToolchainRequest request = session.request();
  std::set<Language> needed = languages_for(questions, session.catalog);
  if (!request.cc.empty())
    needed.insert(Language::c);
  if (!request.cxx.empty())
    needed.insert(Language::cxx);
  toolchain = identify_toolchain(session.invoker, request, session.catalog, needed, {Language::c, Language::cxx});
  Sanity sanity = check_sanity(session.invoker, toolchain);
  const auto is_spare = [&](const auto& entry) { return !needed.empty() && !needed.contains(entry.first); };
  if (sanity.health != Sanity::Health::sound && std::erase_if(toolchain.compilers, is_spare) > 0)
    sanity = check_sanity(session.invoker, toolchain);
  return sanity;
}

/// The build runs in another folder than ours.
void anchor_flags(Toolchain& toolchain) {
  for (auto& entry : toolchain.compilers)
    for (Words* flags : {&entry.second.arguments, &entry.second.flags, &entry.second.link_flags})
      *flags = anchor_paths(*flags, toolchain.folder);
}

/// Probes and resolves. Returns the exit status; `complaints` says why it is not 0, unless a finding does.
int examine(Session& session, const Profile& profile, const Policy& policy, bool bench, Report& report,
            Words& complaints) {
  const Words questions = required_questions(profile, policy, session.catalog);
  const std::unique_ptr<Progress> progress = make_progress_line();
  progress->show(0, 0, "checking the toolchain");
  const Sanity sanity = prepare_toolchain(session, questions, report.toolchain);
  report.findings = sanity.findings;
  if (sanity.health != Sanity::Health::sound)
    return exit_status::broken;

  const std::unique_ptr<Executor> executor = session.executor(report.toolchain, questions);
  Engine engine(session.invoker, report.toolchain, session.catalog, *executor, progress.get());
  report.probes = engine.answer(questions);
  report.probes.merge(engine.results());
  if (bench)
    for (const Finding& note : measure_speeds(engine, *executor, session.catalog, report.probes))
      report.findings.push_back(note);
  for (const Finding& finding : engine.findings())
    report.findings.push_back(finding);
  if (std::any_of(report.probes.begin(), report.probes.end(),
                  [](const auto& entry) { return entry.second.has_error(); }))
    return exit_status::broken;

  complaints = resolve(
      profile, policy, session.catalog, [&](const Words& needs) { return engine.merged_flags(needs); }, report);
  for (const Finding& finding :
       find_target_faults({session.invoker, session.catalog, report.toolchain, *executor}, report.baseline))
    report.findings.push_back(finding);
  return complaints.empty() ? exit_status::done : exit_status::negative;
}

void report_failure(const Session& session, const Report& report, const Words& complaints, const std::string& folder) {
  print_findings(Stream::diagnostics, report.findings, true);
  for (const std::string& complaint : complaints) {
    print(Stream::diagnostics, "error", Style::bad);
    print(Stream::diagnostics, ": " + complaint + "\n");
  }
  std::string log_note = "; see " + folder + "/probes.log";
  try {
    write_output_folder(to_path(folder), {{"probes.log", log_file_text(session.invoker.log())}});
  } catch (const SystemError&) {
    log_note.clear();
  }
  print(Stream::diagnostics, "No build inputs were written" + log_note + ".\n");
}

int run_run(const Arguments& arguments) {
  const Policy policy = policy_from(arguments);
  const Words kinds = emit_kinds_from(arguments);
  const std::string folder = arguments.value("output").value_or("buildprobe-out");
  if (folder.empty())
    throw InputError("-o needs the name of a folder");
  Session session(arguments);
  const Profile profile = load_profiles(profile_names_from(arguments), session.catalog);
  const std::optional<std::string> expected_file = arguments.value("expect");
  const Report expected = expected_file ? read_resolved_profile(to_path(*expected_file)) : Report{};

  Report report;
  report.profiles = profile.names;
  report.environment = toolchain_environment();
  Words complaints;
  int status = for_each_slice(session, report, [&](Report& slice) {
    Words unmet;
    const int own = examine(session, profile, policy, arguments.has("bench"), slice, unmet);
    for (const std::string& complaint : unmet)
      complaints.push_back(slice.slice.empty() ? complaint : "for " + slice.slice + ": " + complaint);
    return own;
  });
  if (status == exit_status::done) {
    complaints = lost_decisions(expected, report);
    status = complaints.empty() ? exit_status::done : exit_status::negative;
  }
  sort_findings(report.findings);

  if (status == exit_status::done)
    anchor_flags(report.toolchain);
  if (arguments.has("json"))
    print_raw(json_text(report_json(report)));
  if (status != exit_status::done) {
    report_failure(session, report, complaints, folder);
    return status;
  }

  // Whatever can still fail comes before the files are replaced.
  auto files = output_files(report, concat(kinds, kinds_written_to(to_path(folder))),
                            path_text(fs::absolute(to_path(folder)).lexically_normal()));
  files["probes.log"] = log_file_text(session.invoker.log());
  flush_results();
  write_output_folder(to_path(folder), files);
  if (!arguments.has("json"))
    print_run_summary(report, folder);
  forgive_lost_results();
  return status;
}

} // namespace

CommandSpec run_command() {
  return {"run",
          "",
          "Probe what a profile needs, resolve it, and write the inputs of the build",
          "Without --profile, takes ./buildprobe.toml, else the profile `default`. A run that fails leaves earlier "
          "build inputs as they were.",
          {"buildprobe run && cmake -C buildprobe-out/cache.cmake -S . -B build",
           "buildprobe run --profile ggml --baseline x86-64-v2 -o probe",
           "buildprobe run --toolchain aarch64.cmake --set USE_OPENMP=on --require-verified"},
          {{"profile", "NAME|FILE", "The profile; may be repeated"},
           {"output,o", "DIR", "The output folder (default: buildprobe-out)"},
           {"set", "NAME=on|off|force", "Require, disable or force an option or backend; may be repeated"},
           {"baseline", "LEVEL", "What every user's CPU has, or `native` for this machine only"},
           {"require-verified", "", "Fail if an enabled backend was not run and found right"},
           {"expect", "FILE", "Fail if an option or backend that is on in this profile.toml was lost"},
           {"results", "FILE", "Take the runs from what the script of a `bundle` printed"},
           {"bench", "", "Rank the kernels by speed; changes decisions only under --baseline native"},
           {"emit", "KIND,...", "Also write: presets, meson, autoconf, powershell, html"}},
          true,
          run_run};
}

} // namespace buildprobe
