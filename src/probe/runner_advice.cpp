// When the target's programs cannot start here, the useful advice is the exact --runner to pass. For QEMU that takes
// the emulator's name and the folder that holds the target's dynamic loader, which is found through the compiler. The
// command is then tried on a trivial program, so that the finding can say whether its fix works.
#include "probe/runner_advice.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "invoke/executor.hpp"
#include "probe/sanity.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

std::string qemu_for(const Target& target) {
  const bool big = target.endian == "big";
  if (target.arch == "x86")
    return "qemu-i386";
  if (target.arch == "arm" && big)
    return "qemu-armeb";
  if (target.arch == "aarch64" && big)
    return "qemu-aarch64_be";
  if (target.arch.starts_with("mips") && !big)
    return format_text("qemu-{}el", target.arch);
  return "qemu-" + target.arch;
}

/// An ELF program names its loader near its start; a static one names none.
std::string loader_named_in(std::string_view program) {
  constexpr std::size_t first_page = 4096;
  const std::string_view head = program.substr(0, first_page);
  const std::size_t name = head.find("/ld");
  if (name == std::string_view::npos)
    return "";
  const std::size_t start = head.find('/', head.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789/", name) + 1);
  return std::string(head.substr(start, head.find('\0', name) - start));
}

/// Empty if the compiler does not have the file.
fs::path folder_of_library(const ProbeContext& context, const Compiler& compiler, const std::string& name) {
  const Words selecting = filter_flags(
      compiler.user_flags(), [](const Words& group) { return role_of(group) == FlagRole::selects_toolchain; });
  const ToolResult asked = context.invoker.query(compiler, concat(selecting, {"-print-file-name=" + name}));
  const fs::path file = to_path(trim(asked.printed));
  std::error_code ignored;
  if (asked.ok() && file.is_absolute())
    return fs::weakly_canonical(file.parent_path(), ignored);
  return {};
}

/// The folder under which the loader lies at its own path: one of those above the C library that the compiler links.
std::string root_of_loader(const ProbeContext& context, const Compiler& compiler, const std::string& loader) {
  fs::path folder = folder_of_library(context, compiler, "libc.so");
  for (; folder.has_relative_path(); folder = folder.parent_path())
    if (file_state(path_text(folder) + loader).kind == FileState::Kind::file)
      return path_text(folder);
  return "";
}

ToolResult build_plain_control(const ProbeContext& context) {
  const Compiler& compiler = context.toolchain.compilers.begin()->second;
  const Compiler plain = with_base_flags(compiler, base_flags(Purpose::feature, compiler, context.toolchain));
  return build_control(context.invoker, plain, false);
}

bool runs_control(const ProbeContext& context, const Words& runner, const ToolResult& control) {
  Toolchain emulated = context.toolchain;
  emulated.request.runner = runner;
  const Outcome outcome = make_local_executor(context.invoker, emulated)
                              ->run({control.artifact, {}, {}, context.invoker.settings().timeout});
  return outcome.succeeded() && contains(outcome.output, control_greeting);
}

void advise_qemu(const ProbeContext& context, Finding& finding) {
  const std::string qemu = qemu_for(context.toolchain.target);
  Words runner{qemu};
  if (!find_program(qemu) && find_program(qemu + "-static"))
    runner = {qemu + "-static"};
  const Compiler& compiler = context.toolchain.compilers.begin()->second;
  const ToolResult control = build_plain_control(context);
  if (!control.ok())
    return;
  if (const std::string loader = loader_named_in(*control.artifact.bytes); !loader.empty())
    if (const std::string root = root_of_loader(context, compiler, loader); !root.empty())
      append(runner, {"-L", root});
  if (runner == context.toolchain.request.runner && find_program(runner[0]))
    return;
  const std::string option = "--runner " + quote_shell(quote_command(runner));
  if (!find_program(runner[0])) {
    finding.fix = format_text("Install {} (Debian: qemu-user) and pass {}", qemu, option);
    return;
  }
  finding.fix = "Pass " + option;
  finding.fix_tested = runs_control(context, runner, control);
}

void advise_node(const ProbeContext& context, Finding& finding) {
  if (!find_program("node")) {
    finding.fix = "Install Node.js (Debian: nodejs) and pass --runner node";
  } else if (const ToolResult control = build_plain_control(context); control.ok()) {
    finding.fix = "Pass --runner node";
    finding.fix_tested = runs_control(context, {"node"}, control);
  }
}

/// Wine is not tried, since its first start fills a folder in the user's home.
void advise_wine(const ProbeContext& context, Finding& finding) {
  Words steps;
  if (!find_program("wine"))
    steps.emplace_back("Install wine.");
  if (context.toolchain.request.runner.empty())
    steps.emplace_back("Pass --runner wine.");
  Words folders;
  if (context.toolchain.target.libc == "mingw" && !environment_variable("WINEPATH"))
    for (const char* runtime : {"libstdc++-6.dll", "libwinpthread-1.dll"})
      if (const fs::path folder = folder_of_library(context, context.toolchain.compilers.begin()->second, runtime);
          !folder.empty())
        append_new(folders, {path_text(folder)});
  if (!folders.empty())
    steps.push_back("For the compiler's DLLs, export WINEPATH=" + quote_shell(join(folders, ";")));
  if (!steps.empty())
    finding.fix = join(steps, " ");
}

} // namespace

void advise_runner(const ProbeContext& context, Finding& finding) {
  const Target& target = context.toolchain.target;
  const Words& given = context.toolchain.request.runner;
  if (host_os() == "linux" && target.os == "linux" && target.arch != host_arch() && target.arch != "unknown" &&
      (given.empty() || contains(given[0], "qemu")))
    advise_qemu(context, finding);
  if (host_os() != "windows" && target.os == "windows" && target.arch == host_arch() &&
      (given.empty() || contains(given[0], "wine")))
    advise_wine(context, finding);
  if (is_one_of(target.os, {"wasi", "emscripten"}) && given.empty())
    advise_node(context, finding);
}

} // namespace buildprobe
