#pragma once

#include "base/environment.hpp"
#include "base/files.hpp"

// The machine that buildprobe itself runs on.
namespace buildprobe {

/// Spelt as `Target` spells them.
std::string host_os();
std::string host_arch();

std::optional<std::string> environment_variable(const std::string& name);
/// The folders of a variable such as PATH, split at the host's separator. An empty element is ".".
Words split_search_path(std::string_view value);
/// The absolute path of an executable, looked up on the context's PATH unless it holds a folder. Links are not
/// resolved, since compilers act on the name that they were called by. Adds `.exe` and its kin on Windows.
std::optional<fs::path> find_program(std::string_view name, const WorkingContext& context = {});
/// The running executable.
fs::path own_executable();
/// The user's folder for caches, such as ~/.cache; nothing without a home.
std::optional<fs::path> user_cache_folder();
/// The CPUs that affinity masks and container quotas leave us; at least 1.
int allowed_cpus();

} // namespace buildprobe
