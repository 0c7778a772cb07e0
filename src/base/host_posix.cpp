#ifndef _WIN32
#include "base/arguments.hpp"
#include "base/cpu_quota.hpp"
#include "base/host.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <thread>
#include <unistd.h>
#if defined(__APPLE__)
#include <mach-o/dyld.h>
#elif defined(__linux__)
#include <sched.h>
#include <sys/auxv.h>
#endif

namespace buildprobe {
namespace {

std::optional<fs::path> as_program(const std::string& path) {
  if (!file_state(path).executable || ::access(path.c_str(), X_OK) != 0)
    return std::nullopt;
  // `..` stays, because it may follow a link.
  std::error_code ignored;
  fs::path program;
  for (const auto& part : fs::absolute(path, ignored))
    if (part != ".")
      program /= part;
  return program;
}

} // namespace

Words program_arguments(int count, char** words) { return {words + std::min(count, 1), words + count}; }

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<fs::path> find_program(std::string_view name, const WorkingContext& context) {
  if (contains(name, "/"))
    return as_program(context.resolve(name));
  for (auto& folder : split_search_path(context.environment.get("PATH").value_or("/usr/local/bin:/usr/bin:/bin")))
    if (auto program = as_program(context.resolve(folder.append("/").append(name))))
      return program;
  return std::nullopt;
}

fs::path own_executable() {
  std::error_code error;
  fs::path path;
#if defined(__APPLE__)
  std::array<char, PATH_MAX> buffer{};
  std::uint32_t size = PATH_MAX;
  if (_NSGetExecutablePath(buffer.data(), &size) == 0)
    path = fs::canonical(buffer.data(), error);
#elif defined(__linux__)
  path = fs::read_symlink("/proc/self/exe", error);
  if (const auto started_as = ::getauxval(AT_EXECFN); error && started_as != 0)
    path = fs::canonical(reinterpret_cast<const char*>(started_as), error); // NOLINT(performance-no-int-to-ptr)
#endif
  if (path.empty())
    path = find_program("buildprobe").value_or("");
  if (path.empty())
    throw SystemError("cannot find buildprobe's own executable; put it on PATH");
  return path;
}

std::optional<fs::path> user_cache_folder() {
  if (const auto chosen = environment_variable("XDG_CACHE_HOME"); chosen && chosen->starts_with('/'))
    return to_path(*chosen);
  const std::string home = environment_variable("HOME").value_or("");
  if (file_state(home).kind != FileState::Kind::folder)
    return std::nullopt;
  return to_path(home) / (host_os() == "macos" ? "Library/Caches" : ".cache");
}

int allowed_cpus() {
  static const int allowed = [] {
    int cpus = static_cast<int>(std::thread::hardware_concurrency());
#ifdef __linux__
    if (cpu_set_t mask; ::sched_getaffinity(0, sizeof mask, &mask) == 0)
      cpus = CPU_COUNT(&mask);
    cpus = std::min(cpus, cpu_quota(read_file("/proc/self/cgroup").value_or(""), "/sys/fs/cgroup").value_or(cpus));
#endif
    return std::max(cpus, 1);
  }();
  return allowed;
}

} // namespace buildprobe
#endif
