#include "base/format.hpp"
#include "base/host.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/verdict.hpp"
#include "diagnose/wording.hpp"
#include "pipeline/audit.hpp"

namespace buildprobe {
namespace {

/// A host is a file or, failing that, a program on PATH.
std::string host_path(const std::string& host) {
  if (file_state(host).kind == FileState::Kind::absent)
    if (const std::optional<fs::path> program = find_program(host))
      return path_text(*program);
  return host;
}

AuditRequest audit_request(const Arguments& arguments) {
  if (arguments.operands.empty())
    throw InputError("audit takes the programs and libraries that will be loaded together, or the objects of one link");
  AuditRequest request{.files = arguments.operands,
                       .search = {arguments.all("library-dir"), arguments.value("sysroot").value_or("")},
                       .baseline = arguments.value("baseline").value_or(""),
                       .jobs = settings_from(arguments).jobs};
  if (request.baseline == "native")
    throw InputError("audit needs a named baseline; `buildprobe list baselines` shows them");
  for (const std::string& folder : concat(arguments.all("library-dir"), arguments.all("sysroot")))
    if (file_state(folder).kind != FileState::Kind::folder)
      throw InputError({folder}, "no such folder");
  for (const std::string& host : arguments.all("host"))
    request.hosts.push_back(host_path(host));
  return request;
}

int run_audit(const Arguments& arguments) {
  const AuditRequest request = audit_request(arguments);
  Session session(arguments);
  const Audit audit = audit_files(session, request);
  return print_verdict(arguments, {.toolchain = {.target = audit.target}, .findings = audit.findings},
                       format_text("Examined {}, dependencies included", counted(audit.files.size(), "file")),
                       {{"files", json_array(audit.files)}});
}

} // namespace

CommandSpec audit_command() {
  return {.name = "audit",
          .operands = "FILE...",
          .summary = "Examine built programs, libraries and objects that will be used together",
          .details = "Reads ELF, Mach-O and PE files and what they depend on, without loading or running them. Finds "
                     "libraries and symbols that the loader would miss, doubled runtimes, mixed ABIs, executable "
                     "stacks and libraries that turn on flush-to-zero. In objects and "
                     "static libraries it finds dispatch leaks: wide code that runs without a check of the CPU.",
          .examples = {"buildprobe audit libfoo.so libbar.so", "buildprobe audit --host python3 _native.so",
                       "buildprobe audit --baseline x86-64-v2 libfoo.so",
                       "buildprobe audit --baseline x86-64-v2 libfoo.a main.o"},
          .options = {{"baseline", "LEVEL", "Also name the functions that use instructions above this level or CPU"},
                      {"cc", "COMMAND",
                       "The C compiler to ask what a CPU's name or a +feature means (default: CC, else cc)"},
                      {"host", "PROGRAM", "The program that loads the files as plug-ins, and provides symbols to them"},
                      {"library-dir,L", "DIR", "Also look for dependencies here"},
                      {"sysroot", "DIR", "Look for the system's libraries under this folder"}},
          .run = run_audit};
}

} // namespace buildprobe
