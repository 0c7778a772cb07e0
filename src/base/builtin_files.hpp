#pragma once

#include <span>
#include <string_view>

namespace buildprobe {

struct BuiltinFile {
  std::string_view path; ///< As in the source tree, such as "probes/x86.toml".
  std::string_view content;
};

/// Everything under probes/, profiles/ and data/, compiled into the executable, sorted by path.
std::span<const BuiltinFile> builtin_files();

} // namespace buildprobe
