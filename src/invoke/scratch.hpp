#pragma once

#include "exec/command.hpp"
#include "model/language.hpp"

#include <atomic>
#include <mutex>

namespace buildprobe {

/// The folder in which all tools of one run work. Safe for threads.
class Scratch {
public:
  Scratch();
  const std::string& root() const { return root_; }
  /// A new empty folder, directly under the root.
  fs::path make_folder();
  /// Writes out the built-in sources on first use. The path is relative to any folder of `make_folder`.
  std::string builtin_path(const std::string& path);
  /// Makes such a relative path absolute; others stay as they are.
  std::string absolute(const std::string& path) const;
  /// A tool's command: under LC_ALL=C, with its temporary files in `folder`.
  static Command tool_command(Words words, const fs::path& folder, std::chrono::milliseconds timeout);

private:
  ScratchFolder folder_;
  std::string root_;
  std::atomic<int> folders_made_{0};
  std::mutex builtin_mutex_;
  bool builtin_written_ = false;
};

inline constexpr std::string_view builtin_prefix = "../builtin/";

} // namespace buildprobe
