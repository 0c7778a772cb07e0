#include "frontends/cmake/intercept/output_pipe.hpp"

#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "exec/command.hpp"

#ifndef _WIN32
#include <array>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#endif

namespace buildprobe::cmake {

#ifdef _WIN32
OutputPipe::OutputPipe(fs::path path) : path_(std::move(path)) { throw SystemError("Windows has no such pipes"); }
void OutputPipe::close_writer() {}
#else
namespace {

std::string read_until_closed(const Descriptor& reader) {
  constexpr int milliseconds_between_looks = 100; // At whether we were interrupted.
  constexpr std::size_t pipe_capacity = 64 << 10;
  std::string text;
  std::array<char, pipe_capacity> buffer{};
  while (true) {
    const auto count = despite_signals([&] { return ::read(reader.get(), buffer.data(), buffer.size()); });
    if (count == 0)
      return text;
    if (count > 0) {
      text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd awaited{reader.get(), POLLIN, 0};
      ::poll(&awaited, 1, milliseconds_between_looks);
    } else {
      throw SystemError("cannot read the output of its program");
    }
    throw_if_interrupted();
  }
}

} // namespace

OutputPipe::OutputPipe(fs::path path) : path_(std::move(path)) {
  fs::remove(path_);
  const bool made = ::mkfifo(path_.c_str(), S_IRUSR | S_IWUSR) == 0;
  Descriptor reader(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  Descriptor writer(::open(path_.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  if (!made || !reader || !writer)
    throw SystemError(format_text("cannot make the pipe {}", path_text(path_)));
  text_ = std::async(std::launch::async, read_until_closed, std::move(reader));
  writer_ = writer.release();
}

void OutputPipe::close_writer() { const Descriptor closed(std::exchange(writer_, -1)); }
#endif

OutputPipe::~OutputPipe() { close_writer(); }

std::string OutputPipe::finish() {
  close_writer();
  // If it was removed, CMake has made a file in its place.
  if (!fs::is_fifo(path_))
    throw SystemError(format_text("the pipe {} is gone", path_text(path_)));
  return text_.get();
}

} // namespace buildprobe::cmake
