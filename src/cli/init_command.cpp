#include "base/builtin_files.hpp"
#include "base/files.hpp"
#include "base/quote.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"

namespace buildprobe {
namespace {

std::string_view starter_text() {
  for (const BuiltinFile& file : builtin_files())
    if (file.path == "data/starter.toml")
      return file.content;
  throw SystemError("this buildprobe was built without its starter file");
}

fs::path starter_path(const Words& operands) {
  if (operands.size() > 1 || (operands.size() == 1 && operands[0].empty()))
    throw InputError("`init` takes the name of one file or folder, or nothing");
  if (operands.empty())
    return "buildprobe.toml";
  const fs::path given = to_path(operands[0]);
  const bool is_folder = given.extension() != ".toml" && file_state(operands[0]).kind != FileState::Kind::file;
  return is_folder ? (given / "buildprobe.toml").lexically_normal() : given;
}

int run_init(const Arguments& arguments) {
  const fs::path path = starter_path(arguments.operands);
  const std::string file = path_text(path);
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored)))
    throw InputError(file +
                     " exists already, and is left as it is; name another file, as in `buildprobe init new.toml`");
  write_file(fs::absolute(path), starter_text());
  if (arguments.has("json")) {
    print_raw(json_text({Json::Object{{"format", {1LL}}, {"file", {file}}}}));
  } else {
    print(Stream::results, "Wrote " + file + ". Edit it, then:\n");
    const std::string option = file == "buildprobe.toml" ? "" : " --profile " + quote_shell(file);
    print(Stream::results, "  buildprobe run" + option + "\n", Style::strong);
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
