#pragma once

#include "checks/journal.hpp"
#include "model/probe.hpp"

// Measures the answers to a cross build's try_run checks.
//
// CMake builds each such check's program, and where it cannot run it, stops and asks for the result. We run the
// programs that it left, wherever the user's runner reaches, and write the results as cache entries. Any exit status is
// an answer here, so a program of our own is run first, to tell a runner that fails everything from checks that fail.
namespace buildprobe::cmake {

struct TryRunSetup {
  Invoker& invoker;
  CommandRunner& commands; ///< For CMake itself.
  const Catalog& catalog;
  std::optional<Words> runner; ///< If set, takes the place of the toolchain's emulator.
  /// Where the programs run. It is given those that are known so far.
  std::function<std::unique_ptr<Executor>(const Toolchain&, const std::vector<RunJob>&)> make_executor;
};

class TryRunAnswers {
public:
  explicit TryRunAnswers(TryRunSetup setup) : setup_(std::move(setup)) {}

  /// Reads what the build folder asks for, and returns whether anything is new.
  bool take_requests(const fs::path& build, bool cmake_crashed = false);
  /// Our control, then the program of each request that was taken.
  std::vector<RunJob> jobs() const;
  /// Runs those programs.
  void answer_requests();
  /// Configures with these arguments, and answers, until CMake asks for nothing more.
  void configure_until_answered(const Words& arguments);

  /// Lines for `cmake -C`.
  std::string script() const;
  /// How each check's program ended, by its variable.
  const std::map<std::string, std::string>& ends() const { return ends_; }

private:
  void build_own_control(const fs::path& build);
  void start_executor();
  RunJob job_of(const JournalEntry& request) const;

  TryRunSetup setup_;
  Toolchain toolchain_;
  std::optional<Artifact> control_;
  std::unique_ptr<Executor> executor_;
  Journal requests_; ///< Built, and not yet run.
  std::map<std::string, std::string> answers_, ends_;
};

} // namespace buildprobe::cmake
