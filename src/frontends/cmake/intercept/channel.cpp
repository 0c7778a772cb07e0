#include "frontends/cmake/intercept/channel.hpp"

#include "base/format.hpp"

#include <cerrno>
#include <thread>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace buildprobe::cmake {
namespace {

constexpr std::string_view field_separator = "\x1f#\x1f";

#ifdef _WIN32
int open_lock(const fs::path&) { return -1; }
void close_lock(int) {}
bool set_lock(int, bool) { return false; }
bool is_removed(int) { return true; }
#else
int open_lock(const fs::path& path) { return ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); }

void close_lock(int descriptor) {
  if (descriptor >= 0)
    ::close(descriptor);
}

bool is_removed(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) != 0 || status.st_nlink == 0;
}

/// The kind of lock that CMake's file(LOCK) takes.
bool set_lock(int descriptor, bool held) {
  struct flock range {};
  range.l_type = held ? F_WRLCK : F_UNLCK;
  range.l_whence = SEEK_SET;
  while (::fcntl(descriptor, F_SETLKW, &range) != 0)
    if (errno != EINTR)
      return false;
  return true;
}
#endif

} // namespace

Request::Request(std::string_view text) {
  for (auto start = text.find(field_separator); start != std::string_view::npos;) {
    start += field_separator.size();
    const auto end = text.find(field_separator, start);
    const auto field = text.substr(start, end - start);
    if (const auto equals = field.find('='); equals != std::string_view::npos && equals + 1 < field.size())
      fields_.emplace(field.substr(0, equals), field.substr(equals + 1));
    start = end;
  }
}

const std::string& Request::operator[](std::string_view name) const {
  static const std::string nothing;
  const auto found = fields_.find(name);
  return found == fields_.end() ? nothing : found->second;
}

bool Request::is_on(std::string_view name) const {
  return is_one_of(to_lower((*this)[name]), {"1", "on", "yes", "true", "y"});
}

fs::path mailbox_of(const fs::path& folder) { return folder / "mailbox"; }

bool Channel::available() {
#ifdef _WIN32
  return false;
#else
  return true;
#endif
}

Channel::Channel(fs::path folder) : folder_(std::move(folder)) {
  for (std::size_t side = 0; side < 2; ++side) {
    ask_locks_.at(side) = open_lock(message_path("ask", side));
    answer_locks_.at(side) = open_lock(message_path("answer", side));
    if (ask_locks_.at(side) < 0 || answer_locks_.at(side) < 0) {
      close();
      throw SystemError(format_text("cannot create files in {}", path_text(folder_)));
    }
  }
  // Where the file system has no locks, CMake's side fails to take its own and stays out of the way.
  set_lock(answer_locks_[0], true);
}

Channel::~Channel() { close(); }

void Channel::close() {
  for (std::size_t side = 0; side < 2; ++side) {
    close_lock(ask_locks_.at(side));
    close_lock(answer_locks_.at(side));
  }
}

fs::path Channel::message_path(std::string_view kind, std::size_t turn) const {
  return folder_ / (std::string(kind) + std::to_string(turn));
}

std::optional<Request> Channel::receive(const std::function<bool()>& has_ended) {
  const auto path = mailbox_of(folder_) / format_text("request{}", turn_);
  // Until its first message, CMake holds no lock to wait for.
  while (turn_ == 0 && file_state(path_text(path)).kind == FileState::Kind::absent) {
    if (has_ended())
      return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const int lock = ask_locks_.at(turn_ % 2);
  if (!set_lock(lock, true) || !set_lock(lock, false))
    return std::nullopt;
  const auto text = read_file(path);
  // A full disk cuts a message short. And if the lock was removed, CMake made another and is not waiting for us.
  if (!text || !text->ends_with(format_text("{}end", field_separator)) || is_removed(answer_locks_.at(turn_ % 2)))
    return std::nullopt;
  std::error_code ignored;
  fs::remove(path, ignored);
  if (turn_ > 0)
    fs::remove(message_path("reply", turn_ - 1), ignored);
  return Request(*text);
}

void Channel::reply(std::string_view code) {
  replace_file(message_path("reply", turn_), code);
  set_lock(answer_locks_.at((turn_ + 1) % 2), true);
  set_lock(answer_locks_.at(turn_ % 2), false);
  ++turn_;
}

} // namespace buildprobe::cmake
