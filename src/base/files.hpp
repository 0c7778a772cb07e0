#pragma once

#include "base/text.hpp"

#include <cstdint>
#include <filesystem>
#include <map>

// All text in buildprobe is UTF-8, paths included. Failures to write are SystemErrors that name the file and the cause.
namespace buildprobe {

namespace fs = std::filesystem;

fs::path to_path(std::string_view text);
/// With forward slashes on every host.
std::string path_text(const fs::path& path);

/// What one `stat` tells, links followed. Equal states mean that nobody wrote to the file in between.
struct FileState {
  enum class Kind { absent, file, folder, other };
  Kind kind = Kind::absent;
  bool executable = false;
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;
  bool operator==(const FileState&) const = default;
};
/// Takes text rather than a path, because the cache calls it thousands of times.
FileState file_state(const std::string& path);

/// The bytes of a regular file, or nothing if it cannot be read.
std::optional<std::string> read_file(const fs::path& path);
/// A user's text file as UTF-8 with LF line ends, whatever its BOM, UTF-16 or CRLF. An InputError names a file that is
/// missing, unreadable, binary or over the size limit.
std::string read_text_file(const fs::path& path);

enum class FileMode { data, program };
/// Creates missing folders. Not atomic: for scratch files.
void write_file(const fs::path& path, std::string_view bytes, FileMode mode = FileMode::data);
/// Writes aside, then renames, so that readers see the old file or the new one. Does not sync.
void replace_file(const fs::path& path, std::string_view bytes, FileMode mode = FileMode::data);
/// Replaces files of one folder (created if missing), keyed by name. None is replaced before all are staged, those with
/// the same content are left untouched, and concurrent callers take turns.
void replace_files(const fs::path& folder, const std::map<std::string, std::string>& files);

/// A private folder under the system's temporary folder, removed with its content on destruction.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

} // namespace buildprobe
