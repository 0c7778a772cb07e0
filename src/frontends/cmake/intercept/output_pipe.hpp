#pragma once

#include "base/files.hpp"

#include <future>

namespace buildprobe::cmake {

/// A named pipe that takes the output of a program which CMake starts for us.
///
/// try_run gives a program a pipe, and a file would not do: opening /dev/stdout again empties it. Nor would the output
/// variables of execute_process, which lose null bytes and carriage returns.
class OutputPipe {
public:
  /// Throws SystemError.
  explicit OutputPipe(fs::path path);
  ~OutputPipe();
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;

  const fs::path& path() const { return path_; }
  /// All that was written. As try_run does, it waits until the program's children have let go of the pipe too.
  std::string finish();

private:
  void close_writer();

  fs::path path_;
  int writer_ = -1; ///< Keeps the pipe from ending before the program has opened it.
  std::future<std::string> text_;
};

} // namespace buildprobe::cmake
