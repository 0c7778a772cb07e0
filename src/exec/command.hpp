#pragma once

#include "base/environment.hpp"
#include "base/files.hpp"

#include <chrono>
#include <functional>
#include <memory>

namespace buildprobe {

struct Command {
  Words words;     ///< The first is looked up on PATH unless it holds a folder. Never given to a shell.
  fs::path folder; ///< The working folder; empty for ours.
  /// Changes to `inherited`; no value removes the variable.
  std::map<std::string, std::optional<std::string>> environment;
  std::chrono::milliseconds timeout{60'000};
  std::string input; ///< Standard input, which ends after it.
  /// Shares our standard streams, captures nothing, has no deadline and takes no job slot. For handing over to CMake.
  bool passes_through = false;
  /// If set, is given standard output piece by piece, without a limit, and none is kept.
  std::function<void(std::string_view)> on_output;
  Environment inherited; ///< Its PATH is the one that is searched.
};

struct Outcome {
  enum class End { exited, signalled, timed_out, not_started };
  End end = End::not_started;
  int code = 0;       ///< The exit status (all 32 bits on Windows), or the signal.
  std::string output; ///< Standard output, cut at the capture limit.
  std::string errors; ///< Standard error, likewise; or why the command could not start.
  bool truncated = false;
  bool succeeded() const { return end == End::exited && code == 0; }
};

/// Runs commands to their end. Safe to call from many threads, which wait for a job slot. Nothing that a command
/// started outlives it, and it leaves no core file. Throws Interrupted once we were told to stop.
class CommandRunner {
public:
  virtual ~CommandRunner() = default;
  virtual Outcome run(const Command& command) = 0;
};

/// Runs at most `jobs` commands at once, and fewer if GNU make's jobserver has no tokens to spare.
std::unique_ptr<CommandRunner> make_process_runner(int jobs);

/// Call once, first thing in `main`: SIGINT and its kin then end all commands, and SIGPIPE is survived.
void handle_interrupts();
void throw_if_interrupted();

} // namespace buildprobe
