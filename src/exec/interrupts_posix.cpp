// An interrupt must end every child and remove scratch files, and a signal handler may do almost nothing. So the
// handler sets a flag and writes one byte to a pipe that is never read. Every thread that waits also waits for that
// pipe, wakes, and throws Interrupted; destructors do the rest. An alarm ends the process if that takes too long.
#ifndef _WIN32
#include "exec/command.hpp"
#include "exec/posix.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <system_error>

namespace buildprobe {
namespace {

std::atomic<bool> told_to_stop{false};
std::atomic<int> stop_announcer{-1};

const Pipe& stop_pipe() {
  static const Pipe pipe = make_pipe();
  return pipe;
}

/// For a wait that nothing else ends, such as for the writer of a named pipe.
constexpr unsigned seconds_to_wind_down = 10;
constexpr int status_of_interrupted = 128 + SIGINT; ///< As a shell reports it.

extern "C" void give_up(int /*signal*/) { ::_exit(status_of_interrupted); }

/// Points both at /dev/null. A read or write that is blocked on one of them starts again after the signal, and then
/// returns at once.
void disconnect_input_and_output() {
  const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    ::dup2(nothing.get(), stream);
}

extern "C" void note_interrupt(int /*signal*/) {
  const int saved = errno;
  if (!told_to_stop.exchange(true)) {
    despite_signals([] { return ::write(stop_announcer, "", 1); });
    disconnect_input_and_output();
    std::signal(SIGALRM, give_up);
    ::alarm(seconds_to_wind_down);
  }
  errno = saved;
}

/// Otherwise the next file that we open would take the number of a closed stream, and get what is printed.
void fill_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(stream, F_GETFD) == -1)
      ::open("/dev/null", O_RDWR);
}

} // namespace

Pipe make_pipe() {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  const bool made = ::pipe(ends.data()) == 0 && ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                    ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  const bool made = ::pipe2(ends.data(), O_CLOEXEC) == 0;
#endif
  if (!made)
    throw SystemError("cannot create a pipe: " + std::generic_category().message(errno));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int interrupt_descriptor() { return stop_pipe().reader.get(); }

void handle_interrupts() {
  fill_closed_standard_streams();
  stop_announcer = stop_pipe().writer.get();
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction inherited {};
    const bool under_nohup =
        signal == SIGHUP && ::sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
    if (!under_nohup)
      ::sigaction(signal, &action, nullptr);
  }
  // A write to a closed pipe, or past the limit on file size, then fails with an error that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void throw_if_interrupted() {
  if (told_to_stop)
    throw Interrupted();
}

} // namespace buildprobe
#endif
