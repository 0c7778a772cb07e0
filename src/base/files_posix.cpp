#ifndef _WIN32
#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/native.hpp"

#include <fcntl.h>
#include <limits>
#include <sys/file.h>
#include <sys/stat.h>

namespace buildprobe {
namespace {

std::error_code errno_code() { return {errno, std::generic_category()}; }

std::int64_t nanoseconds(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

Descriptor open_descriptor(const fs::path& path, int flags, mode_t permissions = 0) {
  return Descriptor(despite_signals([&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, permissions); }));
}

/// `expected` is the size that `stat` gave, or 0 for a stream; reaching it saves the read that would find the end.
/// Stops once it holds more than `limit` bytes, so that the caller can tell that there were too many.
std::error_code read_to_end(const Descriptor& file, std::size_t expected, std::size_t limit, std::string& bytes) {
  constexpr std::size_t least_growth = 4096;
  bytes.resize(expected + 1);
  std::size_t filled = 0;
  while (filled <= limit) {
    if (filled == bytes.size())
      bytes.resize(2 * filled + least_growth);
    const ssize_t count = despite_signals([&] { return ::read(file.get(), &bytes[filled], bytes.size() - filled); });
    if (count < 0)
      return errno_code();
    filled += static_cast<std::size_t>(count);
    if (count == 0 || (expected > 0 && filled == expected))
      break;
  }
  bytes.resize(filled);
  return {};
}

} // namespace

fs::path to_path(std::string_view text) { return text; }

std::string path_text(const fs::path& path) { return path.native(); }

FileState file_state(const std::string& path) {
  struct stat info {};
  if (::stat(path.c_str(), &info) != 0)
    return {};
  FileState state;
  if (S_ISREG(info.st_mode))
    state.kind = FileState::Kind::file;
  else if (S_ISDIR(info.st_mode))
    state.kind = FileState::Kind::folder;
  else
    state.kind = FileState::Kind::other;
  state.executable = S_ISREG(info.st_mode) && (info.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
  state.size = static_cast<std::uint64_t>(info.st_size);
  state.inode = info.st_ino;
#ifdef __APPLE__
  state.modified_ns = nanoseconds(info.st_mtimespec);
  state.changed_ns = nanoseconds(info.st_ctimespec);
#else
  state.modified_ns = nanoseconds(info.st_mtim);
  state.changed_ns = nanoseconds(info.st_ctim);
#endif
  return state;
}

std::optional<std::string> read_file(const fs::path& path) {
  const Descriptor file = open_descriptor(path, O_RDONLY | O_NONBLOCK);
  // Running out of descriptors says nothing about the file, and taking it for absent could make an answer wrong.
  if (const std::error_code error = errno_code(); !file && (error.value() == EMFILE || error.value() == ENFILE))
    throw SystemError(format_text("cannot read {}: {}", path_text(path), error.message()));
  struct stat info {};
  std::string bytes;
  if (!file || ::fstat(file.get(), &info) != 0 || !S_ISREG(info.st_mode) ||
      read_to_end(file, static_cast<std::size_t>(info.st_size), std::numeric_limits<std::size_t>::max(), bytes))
    return std::nullopt;
  return bytes;
}

namespace native {

std::error_code read_stream(const fs::path& path, std::size_t limit, std::string& bytes) {
  // Opening a named pipe that nobody writes to would wait for ever.
  const Descriptor file = open_descriptor(path, O_RDONLY | O_NONBLOCK);
  if (!file)
    return errno_code();
  ::fcntl(file.get(), F_SETFL, 0);
  return read_to_end(file, 0, limit, bytes);
}

std::error_code write_bytes(const fs::path& path, std::string_view bytes, FileMode mode) {
  const bool program = mode == FileMode::program;
  if (program)
    ::unlink(path.c_str());
  const mode_t permissions = program ? 0777 : 0666; // Less the umask.
  Descriptor file = open_descriptor(path, O_WRONLY | O_CREAT | O_TRUNC, permissions);
  if (!file)
    return errno_code();
  while (!bytes.empty()) {
    const ssize_t count = despite_signals([&] { return ::write(file.get(), bytes.data(), bytes.size()); });
    if (count < 0)
      return errno_code();
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  // A child that another thread is starting holds a copy of our descriptor until it execs, and meanwhile the program
  // is "busy" (ETXTBSY). The lock ends with the last copy, so taking it again waits for just that.
  const bool locked = program && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0;
  if (::close(file.release()) != 0 && errno != EINTR)
    return errno_code();
  if (locked) {
    const Descriptor reader = open_descriptor(path, O_RDONLY);
    despite_signals([&] { return ::flock(reader.get(), LOCK_SH); });
  }
  return {};
}

std::error_code rename_over(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) == 0)
    return {};
  return errno_code();
}

std::error_code make_folder(const fs::path& path, Access access) {
  const mode_t permissions = access == Access::owner_only ? 0700 : 0777;
  if (::mkdir(path.c_str(), permissions) != 0)
    return errno_code();
  return {};
}

void remove_file(const fs::path& path) { ::unlink(path.c_str()); }

FolderLock::FolderLock(const fs::path& folder) {
  Descriptor opened = open_descriptor(folder, O_RDONLY | O_DIRECTORY);
  constexpr unsigned pause_ms = 2;
  for (unsigned waited_ms = 0; opened && waited_ms < longest_wait_ms; waited_ms += pause_ms) {
    if (::flock(opened.get(), LOCK_EX | LOCK_NB) == 0)
      handle_ = opened.release();
    else if (errno == EWOULDBLOCK)
      ::usleep(pause_ms * 1000);
    else
      return;
  }
}

FolderLock::~FolderLock() { const Descriptor closed(static_cast<int>(handle_)); }

} // namespace native
} // namespace buildprobe
#endif
