#pragma once

#include "cache/cache.hpp"
#include "cache/file_format.hpp"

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
  /// For the many libraries of the tools. One with a build id counts by that, its size and its time.
  std::string library_digest(const std::string& path);
  const FileFormat& format(const std::string& path);
  /// Whether an object or archive of up to a mebibyte holds a `#pragma comment(lib)`.
  bool names_libraries(const std::string& path);
  /// For scripts and settings, which are kept in memory. Empty if there is no such file.
  const std::string& text(const std::string& path);
  /// Whether there is anything that a tool could read.
  bool holds_anything(const std::string& path);

  /// With links and `..` resolved, if it exists.
  const std::string& real_folder(const std::string& path);
  /// The real folder of a file, or of the one that it is a link to.
  const std::string& folder_behind_link(const std::string& path);
  /// The real names of those that are absolute and exist, each once. Those names do not tell which of the given folders
  /// led where, so a field is added for the links among them.
  Words existing_folders(const Words& folders, Fingerprint& fingerprint);

  /// Looks again, except at those that are taken for `unchanged`. Returns the paths that changed, and forgets them.
  Words refresh(const PathFilter& unchanged = {});

private:
  struct Seen {
    FileState state;
    std::string digest;
    bool names_libraries = false; ///< Known with the digest.
    std::optional<FileFormat> format;
    std::optional<std::string> text;
    std::string folder_behind_link;
    std::string recent_content; ///< A digest, while the file is so new that a write may leave its times alone.
  };
  Seen& seen(const std::string& path);

  std::unordered_map<std::string, Seen> files_;
  std::unordered_map<std::string, std::string> real_folders_;
};

/// Whether `real`, the real name of `path`, differs from it by more than `.` and `..`.
bool leads_through_link(const std::string& path, const std::string& real);
bool is_absolute_path(std::string_view path);
/// The parts between the separators, without empty ones.
Words tokens_of(std::string_view text, std::string_view separators);
/// All before the last slash.
std::string folder_of(const std::string& path);

} // namespace buildprobe
