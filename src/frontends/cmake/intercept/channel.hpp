#pragma once

#include "base/files.hpp"

#include <array>
#include <functional>

// How CMake and buildprobe take turns without a process for each message. Messages are files in a private folder. The
// side whose turn it is holds a file lock that the other waits for, and takes the lock of its next turn before it lets
// go. A side that dies loses its locks, so the other wakes up and finds no message. data/cmake/intercept.cmake is the
// other side.
//
// CMake's messages go to a mailbox in the build folder, to which the private folder has a link. CMake cannot survive a
// write that fails, and may well have room there when the temporary folder has none.
namespace buildprobe::cmake {

/// The named fields of one message from CMake.
class Request {
public:
  explicit Request(std::string_view text);
  /// Empty if it was not sent.
  const std::string& operator[](std::string_view name) const;
  /// Whether CMake takes the field for true.
  bool is_on(std::string_view name) const;

private:
  std::map<std::string, std::string, std::less<>> fields_;
};

/// Where CMake may write files for us, given the channel's folder.
fs::path mailbox_of(const fs::path& folder);

class Channel {
public:
  static bool available();

  /// Must exist before CMake starts. Throws SystemError.
  explicit Channel(fs::path folder);
  /// CMake carries on by itself.
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// Waits for CMake's next message; nothing once there will be none. `has_ended` tells whether CMake has exited.
  std::optional<Request> receive(const std::function<bool()>& has_ended);
  void reply(std::string_view code);

private:
  fs::path message_path(std::string_view kind, std::size_t turn) const;
  void close();

  fs::path folder_;
  std::array<int, 2> ask_locks_{-1, -1}, answer_locks_{-1, -1};
  std::size_t turn_ = 0;
};

} // namespace buildprobe::cmake
