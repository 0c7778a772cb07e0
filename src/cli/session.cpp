#include "cli/session.hpp"

#include "base/host.hpp"
#include "cli/terminal.hpp"
#include "emit/settings.hpp"
#include "format/catalog_files.hpp"
#include "probe/remote/bundle.hpp"
#include "probe/remote/ssh.hpp"
#include "toolchain/request.hpp"

#include <cstdlib>

namespace buildprobe {
namespace {

int jobs_from(const Arguments& arguments) {
  constexpr long long most_jobs = 4096;
  const std::optional<std::string> given = arguments.value("jobs");
  const long long jobs = given ? parse_integer(*given).value_or(0) : allowed_cpus();
  if (jobs < 1 || jobs > most_jobs)
    throw InputError("-j is '" + given.value_or("") + "', but must be a whole number from 1 to " +
                     std::to_string(most_jobs));
  return static_cast<int>(jobs);
}

std::chrono::milliseconds timeout_from(const Arguments& arguments) {
  const std::string given = arguments.value("timeout").value_or("120");
  char* end = nullptr;
  const double seconds = std::strtod(given.c_str(), &end);
  if (*end != '\0' || !(seconds >= 0.001 && seconds <= 1e6))
    throw InputError("--timeout is '" + given + "', but must be a number of seconds from 0.001 to 1000000");
  return std::chrono::milliseconds(static_cast<long long>(seconds * 1000));
}

std::optional<fs::path> cache_folder_from(const Arguments& arguments) {
  if (arguments.has("no-cache"))
    return std::nullopt;
  const std::string given =
      arguments.value("cache-dir").value_or(environment_variable("BUILDPROBE_CACHE_DIR").value_or(""));
  if (!given.empty())
    return fs::absolute(to_path(given));
  const std::optional<fs::path> caches = user_cache_folder();
  return caches ? std::optional(*caches / "buildprobe") : std::nullopt;
}

} // namespace

Settings settings_from(const Arguments& arguments) {
  Settings settings{jobs_from(arguments), timeout_from(arguments), cache_folder_from(arguments),
                    !arguments.has("no-batch")};
  // A bundle holds fixed programs, while what a batch holds depends on how its members fare.
  settings.reproducible = arguments.has("results");
  settings.batch = settings.batch && !settings.reproducible;
  if (arguments.has("explain-misses"))
    settings.on_cache_miss = [](const std::string& reason) {
      print(Stream::diagnostics, "cache miss: " + reason + "\n");
    };
  return settings;
}

Words profile_names_from(const Arguments& arguments) {
  if (arguments.has("profile"))
    return arguments.all("profile");
  return {file_state("buildprobe.toml").kind == FileState::Kind::absent ? "default" : "buildprobe.toml"};
}

Session::Session(const Arguments& arguments)
    : catalog(load_catalog(arguments.all("probes"))), runner(make_process_runner(jobs_from(arguments))),
      invoker(*runner, settings_from(arguments)), arguments_(arguments) {}

ToolchainRequest Session::request() {
  const Arguments& given = arguments_;
  if (!request_)
    request_ = make_request({given.value("cc"), given.value("cxx"), given.value("cflags"), given.value("cxxflags"),
                             given.value("ldflags"), given.value("runner"), given.value("build-type"),
                             given.all("toolchain"), given.value("preset"), given.has("compile-only")},
                            *runner);
  return *request_;
}

std::unique_ptr<Executor> Session::executor(const Toolchain& toolchain, const Words& questions) {
  if (arguments_.has("results") && arguments_.has("runner"))
    throw InputError("--results and --runner both say where programs run; give one of them");
  if (const std::optional<std::string> results = arguments_.value("results"))
    return make_results_executor(*results, jobs_to_answer(invoker, toolchain, catalog, questions));
  if (is_ssh_runner(toolchain.request.runner))
    return make_ssh_executor(invoker, toolchain.request.runner);
  return make_local_executor(invoker, toolchain);
}

} // namespace buildprobe
