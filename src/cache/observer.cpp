#include "cache/observer.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

#include <chrono>
#include <fstream>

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
  } else {
    Hasher hasher;
    hasher.add(std::to_string(file.state.size)).add(std::to_string(file.state.modified_ns));
    hasher.add(read_part(path, 0, end_size)).add(read_part(path, file.state.size - end_size, end_size));
    file.digest = hasher.digest();
  }
  if (file.state.executable)
    file.digest += 'x';
  return file.digest;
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
  for (auto& [path, file] : files_) {
    if (unchanged && unchanged(path))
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

std::string read_part(const std::string& path, std::uint64_t offset, std::size_t size) {
  std::ifstream file(to_path(path), std::ios::binary);
  std::string part(size, '\0');
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(part.data(), static_cast<std::streamsize>(size));
  part.resize(static_cast<std::size_t>(file.gcount()));
  return part;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

} // namespace buildprobe
