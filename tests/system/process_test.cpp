#include "base/limits.hpp"
#include "exec/command.hpp"
#include "exec/parallel.hpp"
#include "support/sandbox.hpp"

#include <atomic>
#include <csignal>
#include <thread>

namespace buildprobe::test {
namespace {

Outcome run_script_in(const Sandbox& box, const std::string& script,
                      std::chrono::milliseconds timeout = std::chrono::minutes(1)) {
  return make_process_runner(1)->run({.words = {"sh", "-c", script}, .folder = box.path(), .timeout = timeout});
}

/// A zombie counts as gone: a container's first process may never collect it.
bool process_in_pid_file_ends(const Sandbox& box) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    const std::string state = box.sh(R"sh(test -s pid; ps -o stat= -p "$(cat pid)" || (($? == 1)))sh");
    if (trim(state).empty() || trim(state).starts_with('Z'))
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

} // namespace

TEST_CASE("an exit status is told from a signal of the same number", "[quick][scheduler]") {
  const Sandbox box;
  const Outcome exited = run_script_in(box, "echo out; echo err >&2; exit 4");
  CHECK((exited.end == Outcome::End::exited && exited.code == 4));
  CHECK(exited.output == "out\n");
  CHECK(exited.errors == "err\n");
  const Outcome crashed = run_script_in(box, "kill -ILL $$");
  CHECK((crashed.end == Outcome::End::signalled && crashed.code == SIGILL));
  CHECK(run_script_in(box, "ulimit -c").output == "0\n");
}

TEST_CASE("a child that ignores SIGTERM is ended with its descendants", "[quick][scheduler]") {
  const Sandbox box;
  CHECK(run_script_in(box, "trap '' TERM; sleep 500 & echo $! >pid; wait", std::chrono::seconds(1)).end ==
        Outcome::End::timed_out);
  CHECK(process_in_pid_file_ends(box));
}

TEST_CASE("a grandchild that holds the pipes is ended, not waited for", "[quick][scheduler]") {
  const Sandbox box;
  const Outcome outcome = run_script_in(box, "sleep 500 & echo $! >pid; echo done");
  CHECK(outcome.succeeded());
  CHECK(outcome.output == "done\n");
  CHECK(process_in_pid_file_ends(box));
}

TEST_CASE("a probe's descendant is ended even in a session of its own", "[quick][scheduler]") {
  NEEDS_TOOL("setsid");
  const Sandbox box;
  box.write("probe", "#!/bin/sh\nsetsid sh -c 'echo $$ >pid; sleep 500' &\nuntil [ -s pid ]; do sleep 0.01; done\n");
  CHECK(make_process_runner(1)->run({.words = {"./probe"}, .folder = box.path()}).succeeded());
  CHECK(process_in_pid_file_ends(box));
}

TEST_CASE("a flood of output is cut and cannot outlast the deadline", "[scheduler]") {
  const Sandbox box;
  const Outcome outcome = run_script_in(box, "head -c 9000000 /dev/zero; echo end >&2");
  CHECK((outcome.succeeded() && outcome.truncated));
  CHECK(outcome.output.size() == max_captured_output);
  CHECK(outcome.errors == "end\n");
  CHECK(run_script_in(box, "yes", std::chrono::milliseconds(200)).end == Outcome::End::timed_out);
}

TEST_CASE("standard input is what was given, and then ends", "[quick][scheduler]") {
  const auto runner = make_process_runner(1);
  CHECK(runner->run({.words = {"cat"}}).succeeded());
  const std::string large(mebibyte, 'x');
  CHECK(runner->run({.words = {"cat"}, .input = large}).output.size() == large.size());
  CHECK(runner->run({.words = {"true"}, .input = large}).succeeded());
}

TEST_CASE("a command that cannot start says why", "[quick][scheduler]") {
  const Sandbox box;
  box.write("script", "#!/no/such/interpreter\n");
  const auto why = [](const Command& command) {
    const Outcome outcome = make_process_runner(1)->run(command);
    return outcome.end == Outcome::End::not_started ? outcome.errors : "it started";
  };
  CHECK(why({.words = {"no-such-program"}}) == "no-such-program: not found on PATH");
  CHECK_THAT(why({.words = {"./script"}, .folder = box.path()}), ContainsSubstring("interpreter"));
  CHECK_THAT(why({.words = {"true"}, .folder = box.path() / "absent"}), ContainsSubstring("working folder"));
}

TEST_CASE("threads write programs and run them within the job limit", "[quick][scheduler]") {
  const Sandbox box;
  const auto runner = make_process_runner(3);
  std::atomic<int> right{0};
  parallel_for(100, 8, [&](std::size_t index) {
    const std::string name = std::to_string(index);
    box.write(name, "#!/bin/sh\n: >$N.on; set -- *.on; rm $N.on; test $# -le 3 && echo $N");
    right +=
        runner->run({.words = {"./" + name}, .folder = box.path(), .environment = {{"N", name}}}).output == name + "\n";
  });
  CHECK(right == 100);
}

TEST_CASE("the first failure of a parallel loop reaches its caller", "[quick][scheduler]") {
  std::atomic<int> started{0};
  CHECK_THROWS_AS(parallel_for(1000, 4,
                               [&](std::size_t) {
                                 ++started;
                                 throw InputError("bad");
                               }),
                  InputError);
  CHECK(started <= 4);
}

} // namespace buildprobe::test
