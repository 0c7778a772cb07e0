#include "frontends/cmake/intercept/scratch.hpp"

#include "base/limits.hpp"
#include "model/language.hpp"

#ifndef _WIN32
#include <sys/statvfs.h>
#endif

namespace buildprobe::cmake {

bool has_room([[maybe_unused]] const fs::path& folder) {
#ifdef _WIN32
  return true;
#else
  constexpr std::uint64_t least_bytes = 32 * mebibyte;
  constexpr std::uint64_t least_files = 512;
  struct statvfs system {};
  if (::statvfs(folder.c_str(), &system) != 0)
    return false;
  // A file system without a limit reports a total of zero.
  return (system.f_blocks == 0 || std::uint64_t{system.f_bavail} * system.f_frsize >= least_bytes) &&
         (system.f_files == 0 || system.f_favail >= least_files);
#endif
}

bool names_scratch_file(std::string_view program) {
  for (const std::string_view folder : {"buildprobe-", "/CMakeFiles/cmTC_"})
    for (auto at = program.find(folder); at != std::string_view::npos; at = program.find(folder, at + 1)) {
      const std::string_view path = program.substr(at, program.find('\0', at) - at);
      // GCC spells a path with `#` where it puts it below another folder.
      if (contains_any(path, {"/probe.", "#probe.", "/probe-", ".dir/"}) && !language_of_file(std::string(path)))
        return true;
    }
  return false;
}

} // namespace buildprobe::cmake
