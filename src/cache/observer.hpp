#pragma once

#include "cache/cache.hpp"

#include <unordered_map>

namespace buildprobe {

/// Looks at each outside file once, and remembers how it was, so that a change during the run is noticed. Not for
/// threads.
class FileObserver {
public:
  const FileState& state(const std::string& path);
  bool is_file(const std::string& path) { return state(path).kind == FileState::Kind::file; }
  /// For tools and libraries. Of a file over a mebibyte only the size, the time and both ends count, which hold an
  /// executable's build id and an archive's index.
  const std::string& digest(const std::string& path);
  /// With links and `..` resolved, if it exists.
  const std::string& real_folder(const std::string& path);
  /// Looks again, except at those that are taken for `unchanged`. Returns the paths that changed, and forgets them.
  Words refresh(const PathFilter& unchanged = {});

private:
  struct Seen {
    FileState state;
    std::string digest;
    std::string recent_content; ///< A digest, while the file is so new that a write may leave its times alone.
  };
  Seen& seen(const std::string& path);

  std::unordered_map<std::string, Seen> files_;
  std::unordered_map<std::string, std::string> real_folders_;
};

/// At most `size` bytes from `offset`.
std::string read_part(const std::string& path, std::uint64_t offset, std::size_t size);
/// All before the last slash.
std::string folder_of(const std::string& path);

} // namespace buildprobe
