#include "base/arguments.hpp"
#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace buildprobe {
namespace {

int dispatch(const Words& words) {
  const std::vector<CommandSpec> commands = all_commands();
  if (words.empty()) {
    print(Stream::diagnostics, general_help(commands));
    return exit_status::bad_input;
  }
  if (words[0] == "--complete") {
    print_raw(completions(commands, {words.begin() + 1, words.end()}));
    return exit_status::done;
  }
  if (words[0] == "help" && words.size() == 2)
    return dispatch({words[1], "--help"});
  if (words[0] == "--version") {
    print(Stream::results, "buildprobe " BUILDPROBE_VERSION "\n");
    return exit_status::done;
  }
  if (is_one_of(words[0], {"--help", "-h", "help"})) {
    print(Stream::results, general_help(commands));
    return exit_status::done;
  }
  Words names;
  for (const CommandSpec& command : commands) {
    names.push_back(command.name);
    if (command.name != words[0])
      continue;
    const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
    if (!arguments.has("help"))
      return command.run(arguments);
    print(Stream::results, command_help(command));
    return exit_status::done;
  }
  throw InputError(
      format_text("unknown command '{}'{} (see `buildprobe --help`)", words[0], suggestion(words[0], names)));
}

/// An interrupt cuts short whatever we were reading, which then looks malformed. Report the interrupt instead.
int dispatch_until_interrupted(const Words& words) {
  try {
    return dispatch(words);
  } catch (const InputError&) {
    throw_if_interrupted();
    throw;
  }
}

int fail(const std::exception& error, int status) {
  print(Stream::diagnostics, "buildprobe: ", Style::bad);
  print(Stream::diagnostics, std::string(error.what()) + "\n");
  return status;
}

} // namespace
} // namespace buildprobe

int main(int argc, char** argv) {
  using namespace buildprobe;
  try {
    handle_interrupts();
    const int status = dispatch_until_interrupted(program_arguments(argc, argv));
    flush_results();
    return status;
  } catch (const InputError& error) {
    return fail(error, exit_status::bad_input);
  } catch (const Interrupted& error) {
    return fail(error, exit_status::interrupted);
  } catch (const std::exception& error) {
    return fail(error, exit_status::broken);
  }
}
