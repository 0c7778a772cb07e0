// Starts a child with `posix_spawn`, which unlike `fork` is safe among threads and copies no memory map. A child gets a
// process group of its own, so that one signal reaches all that it starts, such as a compiler's assembler and linker.
#ifndef _WIN32
#include "base/format.hpp"
#include "exec/child.hpp"
#include "exec/launch.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <system_error>

extern "C" char** environ; // macOS declares it nowhere.

namespace buildprobe {
namespace {

struct SpawnSettings {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};

  SpawnSettings() {
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&attributes);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
  }

  void set_attributes(bool own_group, [[maybe_unused]] bool captured) {
    sigset_t signals;
    sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    for (const int signal : {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM})
      sigaddset(&signals, signal);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
    if (own_group)
      flags |= POSIX_SPAWN_SETPGROUP;
#ifdef __APPLE__
    // macOS has no `pipe2`, so another thread's new pipe is inheritable for a moment.
    if (captured)
      flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags));
  }

  /// Returns our end. The child's is closed with these settings.
  Descriptor connect(int stream) {
    Pipe pipe = make_pipe();
    if (stream == STDIN_FILENO)
      std::swap(pipe.reader, pipe.writer);
    ::posix_spawn_file_actions_adddup2(&actions, pipe.writer.get(), stream);
    child_ends_.push_back(std::move(pipe.writer));
    return std::move(pipe.reader);
  }

private:
  std::vector<Descriptor> child_ends_;
};

bool is_inherited(const Command& command, const std::string& name) {
  // GCC's link-time optimiser would look for the jobserver, whose descriptors the child does not get.
  const bool names_jobserver = !command.passes_through && (name == "MAKEFLAGS" || name == "MFLAGS");
  return !names_jobserver && !command.environment.contains(name);
}

/// The entries point into `environ` and `storage`.
std::vector<char*> child_environment(const Command& command, Words& storage) {
  std::vector<char*> entries;
  if (const Environment::Variables* variables = command.inherited.variables()) {
    for (const auto& [name, value] : *variables)
      if (is_inherited(command, name))
        storage.push_back(format_text("{}={}", name, value));
  } else {
    for (char** entry = environ; *entry != nullptr; ++entry)
      if (const std::string_view text = *entry; is_inherited(command, std::string(text.substr(0, text.find('=')))))
        entries.push_back(*entry);
  }
  for (const auto& [name, value] : command.environment)
    if (value)
      storage.push_back(format_text("{}={}", name, *value));
  for (auto& entry : storage)
    entries.push_back(entry.data());
  entries.push_back(nullptr);
  return entries;
}

bool has_terminal() { return static_cast<bool>(Descriptor(::open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC))); }

/// `posix_spawn` cannot set limits, so children inherit ours.
bool forbid_core_files() {
  rlimit limit{};
  ::getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = 0;
  return ::setrlimit(RLIMIT_CORE, &limit) == 0;
}

void signal_tree(const Launched& child, int signal) {
  const pid_t group_or_process = child.leads_group ? -child.id : child.id;
  ::kill(group_or_process, signal);
}

} // namespace

Launched launch(const fs::path& program, const Command& command) {
  [[maybe_unused]] static const bool no_core_files = forbid_core_files();
  Launched child;
  SpawnSettings settings;
  // Outside the terminal's process group, a child that asks for a password would be stopped.
  child.leads_group = !command.passes_through || !has_terminal();
  settings.set_attributes(child.leads_group, !command.passes_through);
  if (!command.passes_through) {
    child.input = settings.connect(STDIN_FILENO);
    if (command.input.empty())
      child.input = Descriptor();
    child.output = settings.connect(STDOUT_FILENO);
    child.errors = settings.connect(STDERR_FILENO);
    for (const int descriptor : inherited_jobserver_descriptors())
      ::posix_spawn_file_actions_addclose(&settings.actions, descriptor);
  }
  if (!command.folder.empty())
    ::posix_spawn_file_actions_addchdir_np(&settings.actions, command.folder.c_str());

  Words words = command.words;
  words.front() = path_text(program);
  std::vector<char*> arguments;
  for (auto& word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  Words changed_variables;
  const auto variables = child_environment(command, changed_variables);

  const int error = ::posix_spawn(&child.id, program.c_str(), &settings.actions, &settings.attributes, arguments.data(),
                                  variables.data());
  if (error == 0)
    return child;
  child.failure = format_text("{}: {}", words.front(), std::generic_category().message(error));
  if (error == EAGAIN || error == ENOMEM || error == EMFILE || error == ENFILE)
    throw SystemError("cannot start " + child.failure);
  if (!command.folder.empty() && file_state(path_text(command.folder)).kind != FileState::Kind::folder)
    child.failure = format_text("{}: the working folder {} does not exist", words.front(), path_text(command.folder));
  else if (error == ENOENT)
    child.failure = words.front() + ": its interpreter or dynamic loader does not exist";
  return child;
}

void ask_tree_to_end(const Launched& child) { signal_tree(child, SIGTERM); }

void kill_tree(const Launched& child) { signal_tree(child, SIGKILL); }

int max_children() {
  // Descriptors are what runs out: a child takes three pipes and an event loop.
  constexpr rlim_t for_the_rest = 16;
  constexpr rlim_t for_each_child = 12;
  constexpr rlim_t most_children = 4096; // For a host that sets no limit.
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t spare = std::max(limit.rlim_cur, for_the_rest) - for_the_rest;
  return static_cast<int>(std::clamp<rlim_t>(spare / for_each_child, 1, most_children));
}

} // namespace buildprobe
#endif
