#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"
#include "pipeline/starter.hpp"

namespace buildprobe {
namespace {

int run_init(const Arguments& arguments) {
  const Words& operands = arguments.operands;
  if (operands.size() > 1 || (operands.size() == 1 && operands[0].empty()))
    throw InputError("`init` takes the name of one file or folder, or nothing");
  const std::string place = operands.empty() ? "" : operands[0];
  const std::string file = path_text(write_starter_profile(place));
  if (arguments.has("json")) {
    print_raw(json_text({Json::Object{{"format", {json_format}}, {"file", {file}}}}));
  } else {
    print(Stream::results, format_text("Wrote {}. Edit it, then:\n", file));
    Words next{"buildprobe", "run"};
    if (file != local_profile_file)
      append(next, {"--profile", quote_shell(file)});
    print(Stream::results, format_text("  {}\n", join(next, " ")), Style::strong);
  }
  return exit_status::done;
}

} // namespace

CommandSpec init_command() {
  return {
      "init",
      "[FOLDER|FILE.toml]",
      "Write a commented buildprobe.toml to start from",
      "The file works as it is, and has examples of options, backends and a kernel of your own. An existing file is "
      "never replaced.",
      {"buildprobe init && buildprobe run", "buildprobe init packaging/probes.toml"},
      {},
      false,
      run_init};
}

} // namespace buildprobe
