// Under `make -jN`, all jobs share N tokens, so that a recipe that starts commands of its own does not overload the
// machine. The tokens are bytes in a pipe: a job reads one before it starts a command, and writes the same byte back
// afterwards. Each job also has one token from the start, which is in no pipe.
#ifndef _WIN32
#include "base/host.hpp"
#include "exec/command.hpp"
#include "exec/jobserver.hpp"
#include "exec/posix.hpp"

#include <array>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

namespace buildprobe {
namespace {

std::string our_jobserver_address() { return jobserver_address(environment_variable("MAKEFLAGS").value_or("")); }

bool is_pipe(int descriptor) {
  struct stat info {};
  return ::fstat(descriptor, &info) == 0 && S_ISFIFO(info.st_mode);
}

/// MAKEFLAGS names the descriptors even where make has closed them, so by now the number may be that of a file of ours.
bool is_inherited_pipe(int descriptor, int wrong_direction) {
  return descriptor > STDERR_FILENO && is_pipe(descriptor) && (::fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0 &&
         (::fcntl(descriptor, F_GETFL) & O_ACCMODE) != wrong_direction;
}

class HeldToken {
public:
  HeldToken(char byte, int pipe) : byte_(byte), pipe_(pipe) {}
  HeldToken(const HeldToken&) = delete;
  HeldToken& operator=(const HeldToken&) = delete;
  ~HeldToken() {
    despite_signals([&] { return ::write(pipe_, &byte_, 1); });
  }

private:
  char byte_;
  int pipe_;
};

/// The token that we start with is put in a private pipe, so that one `poll` waits for it and for make's.
class PipeJobserver : public Jobserver {
public:
  explicit PipeJobserver(Pipe shared) : shared_(std::move(shared)) {
    ::fcntl(own_.reader.get(), F_SETFL, O_NONBLOCK);
    const HeldToken deposited('+', own_.writer.get());
  }

  void with_token(const std::function<void()>& job) override {
    std::array<pollfd, 3> waits{
        {{own_.reader.get(), POLLIN, 0}, {shared_.reader.get(), POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}}};
    for (;;) {
      despite_signals([&] { return ::poll(waits.data(), static_cast<nfds_t>(waits.size()), -1); });
      throw_if_interrupted();
      char byte = 0;
      const bool own = ::read(own_.reader.get(), &byte, 1) == 1;
      if (own || ((waits[1].revents & POLLIN) != 0 && ::read(shared_.reader.get(), &byte, 1) == 1)) {
        const Pipe& source = own ? own_ : shared_;
        const HeldToken token(byte, source.writer.get());
        job();
        return;
      }
    }
  }

private:
  Pipe own_ = make_pipe();
  Pipe shared_;
};

Descriptor duplicate(int descriptor) { return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

} // namespace

const std::vector<int>& inherited_jobserver_descriptors() {
  static const auto descriptors = []() -> std::vector<int> {
    const std::string address = our_jobserver_address();
    const auto numbers = split(address, ',');
    const auto reader = static_cast<int>(parse_integer(numbers.front()).value_or(-1));
    const auto writer = static_cast<int>(parse_integer(numbers.back()).value_or(-1));
    const bool usable = is_inherited_pipe(reader, O_WRONLY) && is_inherited_pipe(writer, O_RDONLY);
    if (!usable)
      return {};
    return {reader, writer};
  }();
  return descriptors;
}

std::unique_ptr<Jobserver> join_jobserver() {
  constexpr std::string_view fifo = "fifo:";
  Pipe shared;
  if (const std::string address = our_jobserver_address(); address.starts_with(fifo)) {
    shared.reader = Descriptor(::open(address.substr(fifo.size()).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    shared.writer = duplicate(shared.reader.get());
  } else if (const auto& ends = inherited_jobserver_descriptors(); !ends.empty()) {
    // Another job may take the token between our `poll` and our `read`. Setting O_NONBLOCK on the inherited pipe would
    // break an older make, but Linux can open it anew. Elsewhere that `read` waits for the next token.
    if (host_os() == "linux")
      shared.reader =
          Descriptor(::open(("/dev/fd/" + std::to_string(ends[0])).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!shared.reader)
      shared.reader = duplicate(ends[0]);
    shared.writer = duplicate(ends[1]);
  }
  if (!is_pipe(shared.reader.get()) || !shared.writer)
    return nullptr;
  return std::make_unique<PipeJobserver>(std::move(shared));
}

} // namespace buildprobe
#endif
