// Runs programs on another machine that has only sshd and a POSIX sh. Logging in takes far longer than a probe runs, so
// one ssh, the master, holds the connection, and each run is a session through its control socket. A session sends the
// program on standard input, and gets back a record of how it ended (records.hpp).
//
// ControlPersist would leave the master behind as a daemon. Ours stays in the foreground, on a thread and a command
// runner of its own, so that it takes no job slot and ends with us like any other child. The other side prints a line
// every second, so the master also ends if we are killed and its pipe closes.
#include "probe/remote/ssh.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "probe/remote/records.hpp"

#include <future>
#include <mutex>
#include <semaphore>
#include <thread>

namespace buildprobe {
namespace {

using namespace std::chrono_literals;

/// sshd allows ten sessions on a connection by default.
constexpr int most_ssh_sessions = 4;
/// A socket's path holds about 104 bytes, and ssh adds a suffix while it sets one up.
constexpr std::size_t longest_socket_path = 80;
/// Added to a program's own timeout, for sending it over a slow link.
constexpr auto transfer_allowance = 120s;
constexpr long long longest_connect_seconds = 30;
/// ssh exits with this for a failure of its own, and otherwise with the status of the remote command.
constexpr int ssh_failure_status = 255;
/// The letters of ssh's options that take an argument.
constexpr std::string_view ssh_options_with_argument = "BbcDEeFIiJLlmOoPpQRSWw";

struct SshCommand {
  std::string program;
  Words options;
  std::string host;
  Words prefix; ///< What the user put after the host, such as an emulator or taskset.
};

SshCommand parse_ssh_command(const Words& runner) {
  const Words words = runner.front().starts_with("ssh://") ? concat({"ssh"}, runner) : runner;
  SshCommand ssh{.program = words.front()};
  std::size_t index = 1;
  for (; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (!word.starts_with('-')) {
      if (!ssh.host.empty())
        break;
      ssh.host = word;
    } else if (word != "--") {
      ssh.options.push_back(word);
      if (word.find_first_of(ssh_options_with_argument) == word.size() - 1 && index + 1 < words.size())
        ssh.options.push_back(words[++index]);
    }
  }
  if (ssh.host.empty())
    throw InputError(format_text("the runner '{}' names no host; write --runner 'ssh USER@HOST'", join(runner, " ")));
  ssh.prefix.assign(words.begin() + static_cast<std::ptrdiff_t>(index), words.end());
  return ssh;
}

/// The files arrive one after another on standard input, which is all that a machine without tar or scp offers.
Command session_for(const RunJob& job, const Words& prefix, const std::string& unique) {
  Command session{.timeout = job.timeout + transfer_allowance};
  std::string script = format_text("{}make_scratch {}\ncd \"$scratch\" || exit 1\n", recording_functions(), unique);
  std::string unpack;
  std::vector<Artifact> files = job.libraries;
  files.push_back(job.program);
  for (const Artifact& file : files) {
    unpack += format_text("tail -c +{} .files | head -c {} >{} || exit 1\n", session.input.size() + 1,
                          file.bytes->size(), quote_shell(file.name));
    session.input += *file.bytes;
  }
  script += format_text("cat >.files && [ $(wc -c <.files) -eq {} ] || exit 1\n", session.input.size());
  script += unpack;
  script += "chmod +x ./* || exit 1\necho\n";
  script += record_command("probe", job, join(prefix, " "));
  session.words = {"sh -c " + quote_shell(script)};
  return session;
}

class SshExecutor final : public Executor {
public:
  SshExecutor(Invoker& invoker, const Words& runner)
      : invoker_(invoker), runner_(runner), ssh_(parse_ssh_command(runner)) {}
  SshExecutor(const SshExecutor&) = delete;
  SshExecutor& operator=(const SshExecutor&) = delete;
  ~SshExecutor() override { disconnect(); }

  std::string obstacle() const override { return ""; }
  bool is_real_hardware() const override { return only_launches(ssh_.prefix); }
  Words command_for(const RunJob& job) const override {
    return concat(concat(runner_, {"./" + job.program.name}), job.arguments);
  }

  Outcome run(const RunJob& job) override {
    connect();
    Command session = session_for(job, ssh_.prefix, digest_of(socket_).substr(0, 8));
    session.words = concat(session_words({}), session.words);
    session.folder = folder_;
    const Outcome outcome = in_session(session);
    try {
      RunRecords records = parse_records(outcome.output, ssh_.host);
      if (outcome.succeeded() && records.contains("probe"))
        return records["probe"].back();
    } catch (const InputError& damage) {
      throw failure("lost the connection to", {.errors = outcome.errors + damage.what()});
    }
    if (outcome.end == Outcome::End::exited && outcome.code != ssh_failure_status)
      throw failure("cannot put a program in the temporary folder of", outcome);
    throw failure("lost the connection to", outcome);
  }

private:
  /// OpenSSH for Windows cannot share a connection.
  static bool can_share() { return host_os() != "windows"; }

  SystemError failure(const std::string& what, const Outcome& outcome) const {
    const std::string said = outcome.end == Outcome::End::timed_out ? "no answer" : std::string(trim(outcome.errors));
    if (said.empty())
      return SystemError{format_text("ssh: {} {}", what, ssh_.host)};
    return SystemError{format_text("ssh: {} {}: {}", what, ssh_.host, said)};
  }

  /// ssh keeps the first value of a setting, so the user's options go before our defaults. Those that share the
  /// connection are put before both.
  Words login_words() const {
    const auto timeout = std::chrono::ceil<std::chrono::seconds>(invoker_.settings().timeout).count();
    return concat(ssh_.options,
                  {"-T", "-oBatchMode=yes",
                   "-oConnectTimeout=" + std::to_string(std::min<long long>(timeout, longest_connect_seconds)),
                   "-oServerAliveInterval=5", "-oServerAliveCountMax=3", "--", ssh_.host});
  }

  /// Without the master, ssh would connect anew; the proxy command makes that fail.
  Words session_words(const Words& request) const {
    if (!can_share())
      return concat({ssh_.program}, login_words());
    return concat(concat({ssh_.program, "-F", "/dev/null", "-S", socket_, "-T", "-oProxyCommand=false"}, request),
                  {"--", ssh_.host});
  }

  Outcome in_session(const Command& session) {
    sessions_.acquire();
    const auto release = [](auto* sessions) { sessions->release(); };
    const std::unique_ptr<decltype(sessions_), decltype(release)> held(&sessions_, release);
    return invoker_.execute(session);
  }

  void start_master() {
    const fs::path folder = invoker_.make_folder();
    socket_file_ = path_text(folder / "ssh");
    socket_ = replace_all(socket_file_, "%", "%%");
    if (socket_.size() > longest_socket_path) {
      folder_ = folder;
      socket_ = "ssh";
    }
    Command master{.words = concat({ssh_.program, "-M", "-S", socket_, "-oControlPersist=no"}, login_words()),
                   .folder = folder_,
                   .timeout = 24h};
    master.words.emplace_back("sh -c 'while echo; do sleep 1; done'");
    master_runner_ = make_process_runner(1);
    master_ = std::async(std::launch::async, [this, master] { return master_runner_->run(master); }).share();
  }

  void connect() {
    const std::scoped_lock lock(connecting_);
    if (!find_program(ssh_.program))
      throw SystemError(format_text("the runner '{}' was not found; install an ssh client", ssh_.program));
    if (!can_share() || connected_)
      return;
    if (!master_.valid())
      start_master();
    while (file_state(socket_file_).kind == FileState::Kind::absent)
      if (master_.wait_for(5ms) == std::future_status::ready)
        throw failure("cannot connect to", master_.get());
    connected_ = true;
  }

  void disconnect() noexcept {
    try {
      if (connected_)
        make_process_runner(1)->run({.words = session_words({"-O", "exit"}), .folder = folder_, .timeout = 10s});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): an interrupt has ended the master already.
    }
  }

  Invoker& invoker_;
  Words runner_;
  SshCommand ssh_;
  std::mutex connecting_;
  bool connected_ = false;
  std::string socket_file_, socket_;
  fs::path folder_;
  std::counting_semaphore<most_ssh_sessions> sessions_{most_ssh_sessions};
  std::unique_ptr<CommandRunner> master_runner_;
  std::shared_future<Outcome> master_; ///< Last, since its destructor waits for the thread.
};

} // namespace

std::unique_ptr<Executor> make_ssh_executor(Invoker& invoker, const Words& runner) {
  return std::make_unique<SshExecutor>(invoker, runner);
}

} // namespace buildprobe
