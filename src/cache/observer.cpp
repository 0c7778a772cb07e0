#include "cache/observer.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

#include <chrono>
#include <unordered_map>

namespace buildprobe {
namespace {

/// A folder's times move with every file made in it, which is nothing to us.
FileState relevant_state(const std::string& path) {
  const FileState state = file_state(path);
  return state.kind == FileState::Kind::file ? state : FileState{state.kind, false, 0, state.inode};
}

/// File times advance in ticks, of up to two seconds on some file systems.
bool is_recent(const FileState& state) {
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(state.changed_ns);
  return state.kind == FileState::Kind::file && state.size <= mebibyte && age < std::chrono::seconds(3);
}

/// Most paths that are watched are places where a header is not, and most of those lie in a folder that is not there.
class AbsentFolders {
public:
  bool hold(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    // The //server of a share on Windows is no folder, and yet has some.
    if (slash == std::string_view::npos || slash <= path.find('/', 2))
      return false;
    const auto [folder, is_new] = is_absent_.try_emplace(path.substr(0, slash));
    if (is_new)
      folder->second = file_state(std::string(folder->first)).kind == FileState::Kind::absent;
    return folder->second;
  }

private:
  std::unordered_map<std::string_view, bool> is_absent_; ///< The keys are parts of the paths, which must outlive it.
};

} // namespace

FileObserver::Seen& FileObserver::seen(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) {
    entry->second.state = relevant_state(path);
    if (is_recent(entry->second.state))
      entry->second.recent_content = digest_of(read_file(to_path(path)).value_or(""));
  }
  return entry->second;
}

const FileState& FileObserver::state(const std::string& path) { return seen(path).state; }

const std::string& FileObserver::digest(const std::string& path) {
  constexpr std::size_t end_size = 64 << 10;
  Seen& file = seen(path);
  if (!file.digest.empty())
    return file.digest;
  if (file.state.size <= mebibyte) {
    const std::optional<std::string> content = read_file(to_path(path));
    file.digest = content ? digest_of(*content) : "unreadable";
    if (content && !file.format)
      file.format = format_of_content(*content);
    file.names_libraries = content && file.format->may_name_libraries() && contains(*content, ".deplibs");
  } else {
    Hasher hasher;
    hasher.add(std::to_string(file.state.size)).add(std::to_string(file.state.modified_ns));
    PartReader reader(path);
    hasher.add(digest_of(reader.read(0, end_size)));
    if (!file.format)
      file.format = format_of(reader);
    hasher.add(digest_of(reader.read(file.state.size - end_size, end_size)));
    file.digest = hasher.digest();
  }
  if (file.state.executable)
    file.digest += 'x';
  return file.digest;
}

std::string FileObserver::library_digest(const std::string& path) {
  const std::string& identity = format(path).identity;
  if (identity.empty())
    return digest(path);
  const FileState& file = state(path);
  return Hasher().add(identity).add(std::to_string(file.size)).add(std::to_string(file.modified_ns)).digest();
}

const FileFormat& FileObserver::format(const std::string& path) {
  std::optional<FileFormat>& format = seen(path).format;
  if (!format) {
    PartReader reader(path);
    format = format_of(reader);
  }
  return *format;
}

bool FileObserver::names_libraries(const std::string& path) {
  digest(path);
  return seen(path).names_libraries;
}

const std::string& FileObserver::text(const std::string& path) {
  Seen& file = seen(path);
  if (!file.text)
    file.text = file.state.kind == FileState::Kind::file ? read_file(to_path(path)).value_or("") : "";
  return *file.text;
}

bool FileObserver::holds_anything(const std::string& path) {
  return path != "/dev/null" && state(path).kind != FileState::Kind::absent;
}

const std::string& FileObserver::folder_behind_link(const std::string& path) {
  std::string& folder = seen(path).folder_behind_link;
  if (folder.empty()) {
    std::error_code error;
    const bool is_link = fs::is_symlink(to_path(path), error);
    folder = is_link ? folder_of(path_text(fs::canonical(to_path(path), error))) : real_folder(folder_of(path));
  }
  return folder;
}

Words FileObserver::existing_folders(const Words& folders, Fingerprint& fingerprint) {
  Words existing;
  std::string links;
  for (const std::string& folder : folders) {
    if (!is_absolute_path(folder) || state(folder).kind != FileState::Kind::folder)
      continue;
    const std::string& real = real_folder(folder);
    append_new(existing, {real});
    if (leads_through_link(folder, real))
      links.append(folder).append("\n").append(real).append("\n");
  }
  if (!links.empty())
    fingerprint.emplace_back("a link to a search folder", digest_of(links));
  return existing;
}

const std::string& FileObserver::real_folder(const std::string& path) {
  const auto [entry, is_new] = real_folders_.try_emplace(path, path);
  if (is_new && state(path).kind == FileState::Kind::folder) {
    std::error_code error;
    if (const fs::path real = fs::canonical(to_path(path), error); !error)
      entry->second = path_text(real);
  }
  return entry->second;
}

Words FileObserver::refresh(const PathFilter& unchanged) {
  Words changed;
  AbsentFolders absent_folders;
  for (auto& [path, file] : files_) {
    if ((unchanged && unchanged(path)) || (file.state.kind == FileState::Kind::absent && absent_folders.hold(path)))
      continue;
    const bool settled = file.recent_content.empty() || !is_recent(file.state);
    if (relevant_state(path) != file.state ||
        (!file.recent_content.empty() && file.recent_content != digest_of(read_file(to_path(path)).value_or(""))))
      changed.push_back(path);
    if (settled)
      file.recent_content.clear();
  }
  for (const std::string& path : changed) {
    files_.erase(path);
    real_folders_.erase(path);
  }
  return changed;
}

bool leads_through_link(const std::string& path, const std::string& real) {
  return path != real && path_text(to_path(path + "/").lexically_normal()) != real + "/";
}

bool is_absolute_path(std::string_view path) { return path.starts_with('/') || (path.size() > 1 && path[1] == ':'); }

Words tokens_of(std::string_view text, std::string_view separators) {
  Words tokens;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    tokens.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return tokens;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

} // namespace buildprobe
