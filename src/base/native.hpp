#pragma once

#include "base/files.hpp"

#include <system_error>

// What files.cpp needs from the operating system. files_posix.cpp and files_windows.cpp each provide it.
namespace buildprobe::native {

/// Reads a file or pipe to its end, but stops once it has more than `limit` bytes.
std::error_code read_stream(const fs::path& path, std::size_t limit, std::string& bytes);
std::error_code write_bytes(const fs::path& path, std::string_view bytes, FileMode mode);
/// Replaces `to` in one step.
std::error_code rename_over(const fs::path& from, const fs::path& to);
enum class Access { usual, owner_only };
/// Fails if it exists, or if its parent does not.
std::error_code make_folder(const fs::path& path, Access access);
void remove_file(const fs::path& path);

/// Makes processes take turns on a folder, where its file system allows that. Ends with its process at the latest.
class FolderLock {
public:
  explicit FolderLock(const fs::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  bool held() const { return handle_ != -1; }

private:
  /// A turn takes milliseconds. Whoever holds the folder for longer is stopped, or is flock(1) around our own run.
  static constexpr unsigned longest_wait_ms = 5000;
  std::intptr_t handle_ = -1;
};

} // namespace buildprobe::native
