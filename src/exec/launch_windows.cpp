#ifdef _WIN32
#include "base/host.hpp"
#include "exec/child.hpp"
#include "exec/launch.hpp"
#include "exec/windows_command_line.hpp"

#include <atomic>

namespace buildprobe {
namespace {

void require_success(bool succeeded, const char* action) {
  if (succeeded)
    return;
  const std::error_code error = last_windows_error();
  throw SystemError(std::string("cannot ") + action + ": " + error.message());
}

/// Anonymous pipes cannot be read asynchronously, so this is a named one. Returns our end.
Handle connect_stream(bool child_reads, Handle& child_end) {
  static std::atomic<unsigned> counter;
  constexpr DWORD capacity = 1U << 16U;
  const std::wstring name = widen(R"(\\.\pipe\buildprobe-)" + std::to_string(::GetCurrentProcessId()) + "-" +
                                  std::to_string(::GetTickCount64()) + "-" + std::to_string(counter++));
  const DWORD direction = child_reads ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
  Handle ours(::CreateNamedPipeW(name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                 PIPE_REJECT_REMOTE_CLIENTS, 1, capacity, capacity, 0, nullptr));
  require_success(static_cast<bool>(ours), "create a pipe");
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  const DWORD access = child_reads ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  child_end = Handle(::CreateFileW(name.c_str(), access, 0, &inheritable, OPEN_EXISTING, 0, nullptr));
  require_success(static_cast<bool>(child_end), "open a pipe");
  return ours;
}

/// Gives a child its three pipes, and none of those that other threads have made for theirs.
class ChildStreams {
public:
  ChildStreams(Launched& child, STARTUPINFOEXW& startup) {
    child.input = connect_stream(true, ends_[0]);
    child.output = connect_stream(false, ends_[1]);
    child.errors = connect_stream(false, ends_[2]);
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = inherited_[0] = ends_[0].get();
    startup.StartupInfo.hStdOutput = inherited_[1] = ends_[1].get();
    startup.StartupInfo.hStdError = inherited_[2] = ends_[2].get();
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    attributes_.resize(size);
    startup.lpAttributeList = list();
    require_success(::InitializeProcThreadAttributeList(list(), 1, 0, &size) &&
                        ::UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited_,
                                                    sizeof inherited_, nullptr, nullptr),
                    "list a child's handles");
  }
  ~ChildStreams() { ::DeleteProcThreadAttributeList(list()); }

private:
  LPPROC_THREAD_ATTRIBUTE_LIST list() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes_.data()); }

  Handle ends_[3];
  HANDLE inherited_[3]{};
  std::vector<char> attributes_;
};

/// Windows wants it sorted by name, and ignores the case of names.
std::wstring environment_block(const Command& command) {
  const auto key = [](std::wstring name) {
    ::CharUpperBuffW(name.data(), static_cast<DWORD>(name.size()));
    return name;
  };
  std::map<std::wstring, std::wstring> entries;
  if (const Environment::Variables* variables = command.inherited.variables()) {
    for (const auto& [name, value] : *variables)
      entries[key(widen(name))] = widen(name + "=" + value);
  } else {
    wchar_t* ours = ::GetEnvironmentStringsW();
    for (const wchar_t* next = ours; *next != L'\0';) {
      const std::wstring entry = next;
      entries[key(entry.substr(0, entry.find(L'=', 1)))] = entry;
      next += entry.size() + 1;
    }
    ::FreeEnvironmentStringsW(ours);
  }
  if (!command.passes_through)
    entries.erase(L"MAKEFLAGS");
  for (const auto& [name, value] : command.environment) {
    if (value)
      entries[key(widen(name))] = widen(name + "=" + *value);
    else
      entries.erase(key(widen(name)));
  }
  std::wstring block;
  for (const auto& [name, entry] : entries)
    block.append(entry).push_back(L'\0');
  return block + L'\0';
}

/// Unless the command passes through, its processes end with us, however we end, and a crash opens no dialog.
Handle make_job(const Command& command) {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  if (!command.passes_through)
    limits.BasicLimitInformation.LimitFlags |=
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  require_success(job &&
                      ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits),
                  "create a job object");
  return job;
}

std::vector<DWORD> processes_in(const Handle& job) {
  constexpr std::size_t most_at_once = 1024;
  struct {
    JOBOBJECT_BASIC_PROCESS_ID_LIST list;
    ULONG_PTR more[most_at_once];
  } listing{};
  ::QueryInformationJobObject(job.get(), JobObjectBasicProcessIdList, &listing, sizeof listing, nullptr);
  const ULONG_PTR* ids = listing.list.ProcessIdList;
  std::vector<DWORD> processes;
  for (DWORD index = 0; index < listing.list.NumberOfProcessIdsInList; ++index)
    processes.push_back(static_cast<DWORD>(ids[index]));
  return processes;
}

/// Nothing if it has ended, since its id may then be another's.
Handle open_member(const Handle& job, DWORD id) {
  // Wine tells the job of a process only with the full right to query it.
  constexpr DWORD rights =
      PROCESS_QUERY_INFORMATION | PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_TERMINATE | SYNCHRONIZE;
  Handle process(::OpenProcess(rights, FALSE, id));
  BOOL is_member = FALSE;
  if (!process || !::IsProcessInJob(process.get(), job.get(), &is_member) || is_member == FALSE)
    return {};
  return process;
}

/// The first cl or link.exe that writes debug information starts this server, and all others of the user then use it,
/// also those of other builds. They fail with C1090 if it is killed. It ends by itself when it has been idle.
bool is_shared_server(const Handle& process) {
  constexpr DWORD longest_path = 32768;
  std::wstring path(longest_path, L'\0');
  DWORD length = longest_path;
  if (!::QueryFullProcessImageNameW(process.get(), 0, path.data(), &length))
    return false;
  path.resize(length);
  return to_lower(narrow(path)).ends_with("\\mspdbsrv.exe");
}

/// Returns whether the job holds a shared server, and nothing else any more.
bool kill_all_but_shared_servers(const Handle& job) {
  // A process may start another before it dies. One that keeps doing so takes the server with it.
  constexpr int most_rounds = 8;
  constexpr DWORD milliseconds_to_die = 1000;
  for (int round = 0; round < most_rounds; ++round) {
    bool has_server = false;
    std::vector<Handle> others;
    for (const DWORD id : processes_in(job)) {
      Handle process = open_member(job, id);
      if (process && is_shared_server(process))
        has_server = true;
      else if (process && ::WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT)
        others.push_back(std::move(process));
    }
    if (!has_server || others.empty())
      return has_server;
    for (const Handle& process : others) {
      ::TerminateProcess(process.get(), 1);
      ::WaitForSingleObject(process.get(), milliseconds_to_die);
    }
  }
  return false;
}

} // namespace

Launched launch(const fs::path& program, const Command& command) {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX); // Children inherit it.
  Launched child;
  std::wstring application = api_path(program);
  Words words = command.words;
  words.front() = narrow(application);
  std::wstring line = widen(windows_command_line(words));
  if (is_one_of(to_lower(path_text(program.extension())), {".bat", ".cmd"})) {
    const auto arguments = batch_file_arguments(words);
    if (!arguments)
      return {.failure = path_text(program) + ": a batch file cannot be given a % or a line break"};
    application =
        filled_text([](wchar_t* buffer, DWORD size) { return ::GetSystemDirectoryW(buffer, size); }) + L"\\cmd.exe";
    line = widen("cmd.exe " + *arguments);
  }

  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  std::optional<ChildStreams> streams;
  if (!command.passes_through)
    streams.emplace(child, startup);
  child.job = make_job(command);
  std::wstring environment = environment_block(command);
  const std::wstring folder = command.folder.empty() ? L"" : api_path(command.folder);
  // It stays suspended until it is in the job, so that no descendant is born outside.
  const DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION started{};
  if (!::CreateProcessW(application.c_str(), line.data(), nullptr, nullptr, TRUE, flags, environment.data(),
                        folder.empty() ? nullptr : folder.c_str(), &startup.StartupInfo, &started)) {
    const std::error_code error = last_windows_error();
    return {.failure = path_text(program) + ": " + error.message()};
  }
  const Handle thread(started.hThread);
  child.process = Handle(started.hProcess);
  child.id = started.dwProcessId;
  if (!child.process)
    return {.failure = path_text(program) + ": not a Windows program"}; // Wine starts its host's programs, untracked.
  if (!::AssignProcessToJobObject(child.job.get(), child.process.get())) {
    ::TerminateProcess(child.process.get(), 1);
    throw SystemError("cannot put " + path_text(program) + " in a job object");
  }
  ::ResumeThread(thread.get());
  return child;
}

// Windows has no request to end that reaches one tree only.
void ask_tree_to_end(const Launched& child) { kill_tree(child); }

void kill_tree(const Launched& child) {
  if (!kill_all_but_shared_servers(child.job)) {
    ::TerminateJobObject(child.job.get(), 1);
    return;
  }
  // Otherwise closing the job would kill the server.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION no_limits{};
  ::SetInformationJobObject(child.job.get(), JobObjectExtendedLimitInformation, &no_limits, sizeof no_limits);
}

int max_children() { return 4096; }

} // namespace buildprobe
#endif
