// Supervises one child: feeds its input, collects both output streams, and ends it at its deadline or on an interrupt.
// All of these must be waited for at once, or a child that fills one pipe would block while we read the other. So each
// command has an event loop of its own, on the caller's thread.
//
// The loop ends when the child does, not when the pipes close, because a descendant may hold them open for ever. A
// child that must stop is first asked to, so that a compiler can remove its temporary files, and then killed.
#include "exec/child.hpp"

#include "base/format.hpp"
#include "base/limits.hpp"
#include "exec/launch.hpp"

#include <boost/version.hpp>
// Process descriptors would save little, and older kernels and some sandboxes lack them.
#define BOOST_PROCESS_V2_DISABLE_PIDFD_OPEN
#if BOOST_VERSION < 108600
#define BOOST_PROCESS_USE_STD_FS
#include <boost/optional.hpp>
#include <utility>
namespace boost::process::v2::posix {
using std::decay; // NOLINT(misc-unused-using-decls): these versions use it unqualified.
}
#endif
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/v2/process.hpp>
#ifdef _WIN32
#include <boost/asio/windows/object_handle.hpp>
#else
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#endif

#include <array>
#include <csignal>

namespace buildprobe {
namespace {

namespace asio = boost::asio;
using AsioError = boost::system::error_code;
using Process = boost::process::v2::basic_process<asio::io_context::executor_type>;

/// Between asking a child to end and killing it.
constexpr std::chrono::milliseconds time_to_clean_up{300};
/// Keeps the deadline from overflowing the clock's nanoseconds.
constexpr std::chrono::milliseconds longest_timeout = std::chrono::hours(24 * 365);
constexpr std::size_t pipe_read_size = 16384;
/// Far more than it takes to empty the pipes. It is a bound for a descendant that escaped and writes on.
constexpr int most_reads_after_end = 1024;

#ifdef _WIN32
/// Calls back once we are told to stop.
class InterruptWatch {
public:
  InterruptWatch(asio::io_context& loop, const std::function<void()>& stop) : announcement_(loop) {
    HANDLE copy = nullptr;
    ::DuplicateHandle(::GetCurrentProcess(), interrupt_event(), ::GetCurrentProcess(), &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS);
    announcement_.assign(copy);
    announcement_.async_wait([stop](AsioError error) {
      if (!error)
        stop();
    });
  }

private:
  asio::windows::object_handle announcement_;
};

/// A read that has begun may complete a little after the child's end, and the job's processes take a moment to go.
constexpr std::chrono::milliseconds wait_for_last_output{500};

void prepare_for_children() {}

Process adopt(asio::io_context& loop, Launched& child) {
  return Process(loop.get_executor(), child.id, child.process.release());
}

void record_end(const Process& process, Outcome& outcome) {
  outcome.end = Outcome::End::exited;
  outcome.code = static_cast<int>(process.native_exit_code());
}
#else
constexpr std::chrono::milliseconds wait_for_last_output{0};

/// Asio installs its SIGCHLD handler for the first listener and removes it after the last. This one stays, so that the
/// handler can be told to restart the system calls that it breaks into.
class ChildSignals {
public:
  ChildSignals() {
    struct sigaction action {};
    ::sigaction(SIGCHLD, nullptr, &action);
    action.sa_flags |= SA_RESTART | SA_NOCLDSTOP;
    ::sigaction(SIGCHLD, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN); // A child need not read its input.
  }

private:
  asio::io_context loop_;
  asio::signal_set listener_{loop_, SIGCHLD};
};

/// Calls back once we are told to stop.
class InterruptWatch {
public:
  InterruptWatch(asio::io_context& loop, const std::function<void()>& stop)
      : announcement_(loop, interrupt_descriptor()) {
    announcement_.async_wait(asio::posix::stream_descriptor::wait_read, [stop](AsioError error) {
      if (!error)
        stop();
    });
  }
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch() { announcement_.release(); }

private:
  asio::posix::stream_descriptor announcement_;
};

void prepare_for_children() {
  // The listener keeps its descriptors until we exit. Holding a pipe meanwhile makes sure that it does not take the
  // last ones, since removing the scratch folder needs one.
  static const auto signals = [] {
    const Pipe spare = make_pipe();
    return std::make_unique<ChildSignals>();
  }();
  // Whoever started us may have left SIGCHLD blocked, and then no child's end would be noticed.
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  ::pthread_sigmask(SIG_UNBLOCK, &child_signal, nullptr);
}

Process adopt(asio::io_context& loop, Launched& child) { return Process(loop.get_executor(), child.id); }

void record_end(const Process& process, Outcome& outcome) {
  const int status = process.native_exit_code();
  if (WIFSIGNALED(status)) {
    outcome.end = Outcome::End::signalled;
    outcome.code = WTERMSIG(status);
  } else {
    outcome.end = Outcome::End::exited;
    outcome.code = WEXITSTATUS(status);
  }
}
#endif

/// Collects one output stream. Past the limit it reads on and discards, so that the child is never blocked.
class Capture {
public:
  Capture(asio::io_context& loop, OwnedStream stream, std::string& text, bool& truncated,
          std::function<void(std::string_view)> sink = {})
      : pipe_(loop), text_(text), truncated_(truncated), sink_(std::move(sink)) {
    if (!stream)
      return;
    pipe_.assign(stream.release());
    read_more();
  }
  bool open() const { return pipe_.is_open(); }

private:
  void read_more() {
    pipe_.async_read_some(asio::buffer(buffer_), [this](AsioError error, std::size_t count) {
      if (sink_)
        sink_({buffer_.data(), std::exchange(count, 0)});
      const std::size_t kept = std::min(count, max_captured_output - text_.size());
      text_.append(buffer_.data(), kept);
      truncated_ = truncated_ || kept < count;
      if (error)
        pipe_.close(error);
      else
        read_more();
    });
  }

  asio::readable_pipe pipe_;
  std::string& text_;
  bool& truncated_;
  std::function<void(std::string_view)> sink_;
  std::array<char, pipe_read_size> buffer_;
};

Outcome supervise(asio::io_context& loop, asio::steady_timer& timer, Launched& child, const Command& command) {
  Outcome outcome;
  Process process = adopt(loop, child);
  Capture output(loop, std::move(child.output), outcome.output, outcome.truncated, command.on_output);
  Capture errors(loop, std::move(child.errors), outcome.errors, outcome.truncated);
  asio::writable_pipe input(loop);
  if (child.input) {
    input.assign(child.input.release());
    asio::async_write(input, asio::buffer(command.input), [&](AsioError error, std::size_t) { input.close(error); });
  }

  bool ended = false;
  bool stopped = false;
  const auto stop = [&] {
    if (ended || std::exchange(stopped, true))
      return;
    ask_tree_to_end(child);
    timer.expires_after(time_to_clean_up);
    timer.async_wait([&](AsioError error) {
      if (!error && !ended)
        kill_tree(child);
    });
  };
  const InterruptWatch watch(loop, stop);
  if (!command.passes_through) {
    timer.expires_after(std::min(command.timeout, longest_timeout));
    timer.async_wait([&](AsioError error) {
      if (!error)
        stop();
    });
  }
  process.async_wait([&](AsioError error, int) {
    if (error)
      throw SystemError(format_text("lost track of {}: {}", command.words.front(), error.message()));
    ended = true;
  });
  while (!ended)
    loop.run_one();

  // A configure may start servers, such as sccache's, that are meant to stay.
  if (stopped || !command.passes_through)
    kill_tree(child);
  // What the child wrote last is still in the pipes.
  for (int reads = 0; reads < most_reads_after_end && (output.open() || errors.open()); ++reads)
    if (loop.poll_one() == 0 && loop.run_one_for(wait_for_last_output) == 0)
      break;
  record_end(process, outcome);
  if (stopped)
    outcome.end = Outcome::End::timed_out;
  return outcome;
}

} // namespace

Outcome run_child(const fs::path& program, const Command& command) {
  try {
    prepare_for_children();
    // These take descriptors, so they come first: running out must not leave a child unattended.
    asio::io_context loop;
    asio::steady_timer timer(loop);
    Launched child = launch(program, command);
    if (!child.failure.empty())
      return {.errors = child.failure};
    return supervise(loop, timer, child, command);
  } catch (const boost::system::system_error& error) {
    throw SystemError(format_text("cannot run {}: {}", path_text(program), error.code().message()));
  }
}

} // namespace buildprobe
