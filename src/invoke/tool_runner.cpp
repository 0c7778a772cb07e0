#include "invoke/tool_runner.hpp"

#include "base/builtin_files.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "cache/fortran_scan.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

// distcc's own faults start at 100. A shell reports a tool that it cannot start as 126 or 127, and one that was killed
// as 128 and the signal. Compilers use lower statuses, or 255.
constexpr int first_fault_status = 100;
constexpr int last_fault_status = 159;

Failure failure_of_run(const Outcome& outcome, const Step& step) {
  // SIGILL, SIGABRT and SIGSEGV, on every system that has them.
  const bool died_by_itself = ended_by_signal(step, 4) || ended_by_signal(step, 6) || ended_by_signal(step, 11);
  const Failure said = kind_of_failure(step.output, step.stage, step.command);
  // The exception codes of Windows are negative.
  const bool is_fault_status =
      outcome.code < 0 || (outcome.code >= first_fault_status && outcome.code <= last_fault_status);
  if (outcome.end == Outcome::End::exited && !is_fault_status)
    return said;
  const bool blames_machine = said == Failure::machine_fault && !step.output.empty();
  return said == Failure::crash || (died_by_itself && !blames_machine) ? Failure::crash : Failure::machine_fault;
}

void classify(const Outcome& outcome, ToolResult& result) {
  if (outcome.succeeded()) {
    result.status = ToolResult::Status::ok;
    return;
  }
  result.failure = failure_of_run(outcome, result.step);
  if (outcome.end == Outcome::End::timed_out)
    result.status = ToolResult::Status::timed_out;
  else if (result.failure == Failure::crash || result.failure == Failure::machine_fault)
    result.status = ToolResult::Status::crashed;
}

Command command_for(const Invocation& invocation, const fs::path& folder, std::chrono::milliseconds timeout) {
  Command command{.words = invocation.words,
                  .folder = folder,
                  .environment = {{"LC_ALL", "C"},
                                  {"LANGUAGE", std::nullopt},
                                  {"VSLANG", "1033"}, // English, for MSVC.
                                  {"DEPENDENCIES_OUTPUT", std::nullopt},
                                  // ccache's direct mode overlooks a header that newly appears.
                                  {"CCACHE_NODIRECT", "1"},
                                  {"CCACHE_DIRECT", std::nullopt}},
                  .timeout = timeout,
                  .inherited = invocation.context.environment};
  std::string& program = command.words.front();
  if (const fs::path given = to_path(program); given.has_parent_path() && given.is_relative())
    program = invocation.context.resolve(program);
  // The server that sccache starts would outlive a temporary folder of ours.
  if (!contains(program, "sccache"))
    for (const char* name : {"TMPDIR", "TMP", "TEMP"})
      command.environment[name] = path_text(folder);
  // zig prints no warnings for an object that it has cached. Its libraries are in another cache, which stays.
  command.environment["ZIG_LOCAL_CACHE_DIR"] = path_text(folder / "zig-cache");
  // Without a local retry, distcc takes a probe that rightly fails for a bad host, and shuns it in the build too.
  if (command.inherited.get("DISTCC_FALLBACK") == "0")
    command.environment["DISTCC_BACKOFF_PERIOD"] = "0";
  return command;
}

void collect_output(const Invocation& invocation, const fs::path& folder, ToolResult& result) {
  const fs::path made = folder / to_path(invocation.output);
  if (file_state(path_text(made)).size == 0) {
    result.status = ToolResult::Status::failed;
    result.step.output += format_text("error: the command succeeded, but wrote no {}\n", invocation.output);
  } else if (invocation.keeps_output) {
    result.artifact = make_artifact(invocation.output, read_file(made).value_or(""));
  }
}

std::vector<Artifact> modules_written(const Invocation& invocation, const fs::path& folder) {
  std::vector<Artifact> modules;
  for (const std::string& name : module_files_in(path_text(folder)).value_or(Words{})) {
    Artifact module = make_artifact(name, read_file(folder / to_path(name)).value_or(""));
    const auto is_same = [&](const Artifact& given) { return given.name == name && *given.bytes == *module.bytes; };
    if (std::none_of(invocation.files.begin(), invocation.files.end(), is_same))
      modules.push_back(std::move(module));
  }
  return modules;
}

} // namespace

Artifact make_artifact(std::string name, std::string bytes) {
  return {std::move(name), std::make_shared<const std::string>(std::move(bytes))};
}

bool names_libraries(const Artifact& object) { return contains(*object.bytes, ".deplibs"); }

ToolRunner::ToolRunner(CommandRunner& runner, std::chrono::milliseconds timeout)
    : runner_(runner), timeout_(timeout), root_(path_text(fs::weakly_canonical(folder_.path()))) {}

ToolResult ToolRunner::run(const Invocation& invocation) {
  const fs::path folder = make_folder();
  for (const Artifact& file : invocation.files)
    write_file(folder / to_path(file.name), *file.bytes);
  const Outcome outcome = runner_.run(command_for(invocation, folder, timeout_));

  ToolResult result{.step = {invocation.stage, invocation.words, invocation.source, "", describe_end(outcome)},
                    .printed = without_scratch(outcome.output, folder),
                    .artifact = {invocation.output}};
  std::string messages = without_scratch(outcome.errors, folder);
  if (invocation.stage != Stage::preprocess)
    messages.insert(0, result.printed);
  result.step.output = strip_escapes(messages);
  classify(outcome, result);
  if (result.ok() && !invocation.output.empty())
    collect_output(invocation, folder, result);
  if (result.ok() && invocation.keeps_modules)
    result.modules = modules_written(invocation, folder);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  return result;
}

fs::path ToolRunner::make_folder() {
  fs::path folder = to_path(root_) / std::to_string(++folders_made_);
  std::error_code error;
  if (fs::create_directory(folder, error); error)
    throw SystemError(format_text("cannot create {}: {}", path_text(folder), error.message()));
  return folder;
}

std::string ToolRunner::builtin_path(const std::string& path) {
  const std::lock_guard lock(builtin_mutex_);
  if (!builtin_written_)
    for (const BuiltinFile& file : builtin_files())
      if (file.path.starts_with("probes/") && !file.path.ends_with(".toml"))
        write_file(to_path(root_) / "builtin" / to_path(file.path), file.content);
  builtin_written_ = true;
  return std::string(builtin_prefix) + path;
}

std::string ToolRunner::folder_of(const std::map<std::string, std::string>& files) {
  Hasher hasher;
  for (const auto& [name, content] : files)
    hasher.add(name).add(content);
  std::string folder = format_text("{}filled-{}", builtin_prefix, hasher.digest());
  const std::lock_guard lock(builtin_mutex_);
  if (file_state(absolute(folder)).kind == FileState::Kind::absent)
    for (const auto& [name, content] : files)
      write_file(to_path(absolute(folder)) / to_path(name), content);
  return folder;
}

std::string ToolRunner::absolute(const std::string& path) const {
  return path.starts_with(builtin_prefix) ? root_ + path.substr(path.find('/')) : path;
}

std::string ToolRunner::without_scratch(std::string_view text, const fs::path& folder) const {
  return replace_all(replace_all(text, path_text(folder), "."), root_, "..");
}

} // namespace buildprobe
