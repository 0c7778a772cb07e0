#include "cli/session.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "exec/parallel.hpp"
#include "format/catalog_files.hpp"
#include "pipeline/starter.hpp"

#include <cstdlib>

namespace buildprobe {
namespace {

int jobs_from(const Arguments& arguments) {
  constexpr long long most_jobs = 4096; // Each job is a thread, so a slip of the finger must not ask for millions.
  const std::optional<std::string> given = arguments.value("jobs");
  const long long jobs = given ? parse_integer(*given).value_or(0) : allowed_cpus();
  if (jobs < 1 || jobs > most_jobs)
    throw InputError(format_text("-j is '{}', but must be a whole number from 1 to {}", given.value_or(""), most_jobs));
  return static_cast<int>(jobs);
}

std::chrono::milliseconds timeout_from(const Arguments& arguments) {
  // Deadlines are kept in milliseconds, and the upper limit keeps them far from overflow.
  constexpr double fewest_seconds = 0.001;
  constexpr int most_seconds = 1'000'000;
  constexpr int milliseconds_per_second = 1000;
  const std::string given = arguments.value("timeout").value_or(default_timeout_seconds);
  char* end = nullptr;
  const double seconds = std::strtod(given.c_str(), &end);
  if (*end != '\0' || !(seconds >= fewest_seconds && seconds <= most_seconds))
    throw InputError(format_text("--timeout is '{}', but must be a number of seconds from {} to {}", given,
                                 fewest_seconds, most_seconds));
  return std::chrono::milliseconds(static_cast<long long>(seconds * milliseconds_per_second));
}

std::optional<fs::path> cache_folder_from(const Arguments& arguments) {
  if (arguments.has("no-cache"))
    return std::nullopt;
  const std::string given =
      arguments.value("cache-dir").value_or(environment_variable("BUILDPROBE_CACHE_DIR").value_or(""));
  if (!given.empty())
    return fs::absolute(to_path(given));
  if (const std::optional<fs::path> caches = user_cache_folder())
    return *caches / "buildprobe";
  return std::nullopt;
}

ToolchainOptions toolchain_options_from(const Arguments& arguments) {
  return {.cc = arguments.value("cc"),
          .cxx = arguments.value("cxx"),
          .fc = arguments.value("fc"),
          .cflags = arguments.value("cflags"),
          .cxxflags = arguments.value("cxxflags"),
          .fflags = arguments.value("fflags"),
          .ldflags = arguments.value("ldflags"),
          .runner = arguments.value("runner"),
          .build_type = arguments.value("build-type"),
          .toolchain_files = arguments.all("toolchain"),
          .preset = arguments.value("preset"),
          .compile_only = arguments.has("compile-only")};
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
      print(Stream::diagnostics, format_text("cache miss: {}\n", reason));
    };
  return settings;
}

Words profile_names_from(const Arguments& arguments) {
  if (arguments.has("profile"))
    return arguments.all("profile");
  if (file_state(local_profile_file).kind != FileState::Kind::absent)
    return {local_profile_file};
  return {"default"};
}

Session::Session(const Arguments& arguments, const std::function<void(Workspace&)>& meanwhile)
    : Workspace({.settings = settings_from(arguments),
                 .toolchain = toolchain_options_from(arguments),
                 .results_file = arguments.value("results")}) {
  std::vector<std::function<void()>> steps{[&] { catalog = load_catalog(arguments.all("probes")); }};
  if (meanwhile && invoker.settings().jobs > 1)
    steps.emplace(steps.begin(), [&] { meanwhile(*this); });
  parallel_for(steps.size(), invoker.settings().jobs, [&](std::size_t index) { steps[index](); });
}

} // namespace buildprobe
