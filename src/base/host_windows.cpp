#ifdef _WIN32
#include "base/arguments.hpp"
#include "base/host.hpp"
#include "base/windows.hpp"

#include <algorithm>
#include <bit>
#include <shellapi.h>
#include <thread>

namespace buildprobe {
namespace {

std::optional<fs::path> as_program(const std::string& path) {
  for (const char* extension : {"", ".exe", ".com", ".cmd", ".bat"})
    if (file_state(path + extension).executable)
      return fs::absolute(to_path(path + extension));
  return std::nullopt;
}

} // namespace

Words program_arguments(int count, char** /*words*/) {
  wchar_t** wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  Words words;
  for (int index = 1; wide != nullptr && index < count; ++index)
    words.push_back(narrow(wide[index]));
  ::LocalFree(wide);
  return words;
}

std::optional<std::string> environment_variable(const std::string& name) {
  const std::wstring wide = widen(name);
  if (::GetEnvironmentVariableW(wide.c_str(), nullptr, 0) == 0)
    return std::nullopt;
  return narrow(
      filled_text([&](wchar_t* buffer, DWORD size) { return ::GetEnvironmentVariableW(wide.c_str(), buffer, size); }));
}

// Unlike cmd.exe, this never looks in the working folder unless PATH names it.
std::optional<fs::path> find_program(std::string_view name, const WorkingContext& context) {
  if (contains_any(name, {"/", "\\", ":"}))
    return as_program(context.resolve(name));
  const std::string folders = context.environment.get("PATH").value_or("");
  for (const auto folder : split(folders, ';')) {
    if (folder.empty())
      continue;
    if (auto program = as_program(context.resolve(replace_all(folder, "\"", "").append("/").append(name))))
      return program;
  }
  return std::nullopt;
}

fs::path own_executable() {
  return filled_text([](wchar_t* buffer, DWORD size) { return ::GetModuleFileNameW(nullptr, buffer, size); });
}

std::optional<fs::path> user_cache_folder() {
  const std::string folder = environment_variable("LOCALAPPDATA").value_or("");
  return folder.empty() ? std::nullopt : std::optional(to_path(folder));
}

int allowed_cpus() {
  DWORD_PTR ours = 0;
  DWORD_PTR all = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &ours, &all) && ours != 0 && ours != all)
    return std::popcount(ours);
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

} // namespace buildprobe
#endif
