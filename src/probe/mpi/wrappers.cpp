#include "probe/mpi/wrappers.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/mpi.hpp"

namespace buildprobe {
namespace {

bool is_program_of(const Compiler& compiler, const std::string& name) {
  const std::optional<fs::path> program = find_program(name, compiler.context);
  return program && is_same_file(path_text(*program), compiler.program.front());
}

void sort_wrapper_flags(const Words& flags, MpiWrapper& wrapper) {
  Words link_line;
  for (const Words& group : group_flags(flags)) {
    const OptionMatch option = find_option(group.front());
    const bool is_for_threads = group.front() == "-pthread";
    if (is_for_threads || option.argument == Argument::include_folder || option.argument == Argument::definition)
      append_new_flags(wrapper.flags, group);
    if (is_for_threads || option.tool == Tool::linker || role_of(group) == FlagRole::library ||
        group.front().starts_with("-Wl,"))
      append(link_line, group);
  }
  wrapper.line = parse_library_line(link_line);
}

} // namespace

Step ask_mpi_tool(const ProbeContext& context, const Words& command,
                  const std::map<std::string, std::optional<std::string>>& variables) {
  const Outcome outcome = context.invoker.execute({.words = command,
                                                   .folder = context.invoker.make_folder(),
                                                   .environment = variables,
                                                   .timeout = context.invoker.settings().timeout,
                                                   .inherited = context.toolchain.request.context.environment});
  return {Stage::preprocess, command, "", outcome.errors + outcome.output, describe_end(outcome)};
}

MpiWrapper read_mpi_wrapper(const LinkTrial& trial, const MpiTool& tool) {
  MpiWrapper wrapper{tool};
  if (tool.command.empty()) {
    if (!tool.named_by.empty())
      wrapper.fault = format_text("cannot find {}, which {} names", tool.name, tool.named_by);
    return wrapper;
  }
  wrapper.shown = ask_mpi_tool(trial.context, concat(tool.command, {"-show"}));
  const ShownCommand shown = wrapper.shown.end == "exit 0" ? read_shown_command(wrapper.shown.output) : ShownCommand{};
  if (shown.flags.empty()) {
    // A compiler with MPI built in, as Cray's, has nothing to add.
    for (const auto& [language, compiler] : trial.context.toolchain.compilers)
      if (is_program_of(compiler, tool.command.front()))
        return wrapper;
    wrapper.fault = format_text("{} -show gives no command ({})", tool.command.front(), wrapper.shown.end);
    return wrapper;
  }
  wrapper.compiler = shown.compiler;
  sort_wrapper_flags(shown.flags, wrapper);
  if (trial.context.can_link())
    wrapper.library = trial.isolated().file_defining("MPI_Init", wrapper.line);
  return wrapper;
}

std::optional<Finding> other_compiler_finding(const ProbeContext& context, const MpiWrapper& wrapper,
                                              const Compiler& compiler) {
  const MpiTool& tool = wrapper.tool;
  if (wrapper.compiler.empty() || is_program_of(compiler, wrapper.compiler) ||
      is_program_of(compiler, tool.command.front()))
    return std::nullopt;
  const LanguageInfo& language = info_of(compiler.language);
  const std::string& own = compiler.program.front();
  // CMake takes only the wrapper's flags. A build that is told of the wrapper compiles with it.
  Finding finding{.code = "mpi-other-compiler",
                  .severity = tool.named_by.empty() ? Severity::note : Severity::warning,
                  .message = format_text("{} calls {}, but the {} compiler is {}, so a build that uses both mixes them",
                                         tool.command.front(), wrapper.compiler, language.title, own),
                  .fix = "Use an MPI that was built with this compiler",
                  .evidence = wrapper.shown.output,
                  .reproduce = quote_command(wrapper.shown.command)};
  // Another Fortran compiler would need other modules too.
  if (tool.language == "Fortran")
    return finding;
  for (const char* prefix : {"OMPI_", "MPICH_"}) {
    const std::string variable = prefix + language.compiler_variable;
    if (read_shown_command(ask_mpi_tool(context, wrapper.shown.command, {{variable, own}}).output).compiler == own) {
      finding.fix = format_text("Export {}={}", variable, quote_shell(own));
      finding.fix_tested = true;
      break;
    }
  }
  return finding;
}

} // namespace buildprobe
