#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "pipeline/draft/draft.hpp"
#include "pipeline/starter.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void add_draft_members(const Draft& draft, Json::Object& members) {
  Json::Object guessed;
  for (const Draft::Entry& entry : draft.guessed)
    guessed.push_back({entry.name, json_array(entry.probes)});
  members.push_back({"guessed", {std::move(guessed)}});
  members.push_back({"left", json_array(draft.left)});
  members.push_back({"unread", json_array(draft.unread)});
}

void print_draft(const Draft& draft) {
  std::size_t width = 0;
  for (const Draft::Entry& entry : draft.guessed)
    width = std::max(width, name_column_width(entry.name));
  for (const Draft::Entry& entry : draft.guessed) {
    print(Stream::results, format_text("{}guess: {}", padded(entry.name, width), join(entry.probes, ", ")));
    if (entry.on_by_default == false)
      print(Stream::results, " (the project has it off by default)", Style::caution);
    print(Stream::results, "\n");
  }
  print(Stream::results, format_text("Options: {} guessed, and {} left to the project's own defaults.\n",
                                     draft.guessed.size(), draft.left.size()));
  if (!draft.unread.empty())
    print(Stream::results,
          format_text("Places that could not be read, and may declare more: {}, the first at {}.\n",
                      draft.unread.size(), draft.unread.front()),
          Style::caution);
}

int run_init(const Arguments& arguments) {
  const Words& operands = arguments.operands;
  if (operands.size() > 1 || (operands.size() == 1 && operands[0].empty()))
    throw InputError("`init` takes the name of one file or folder, or nothing");
  const std::string place = operands.empty() ? "" : operands[0];
  std::optional<Draft> draft;
  if (const std::optional<std::string> source = arguments.value("from")) {
    if (source->empty())
      throw InputError("--from needs the source folder of a CMake project");
    draft = draft_profile(to_path(*source), load_catalog(arguments.all("probes")));
  }
  const std::string file = path_text(write_new_profile(place, draft ? std::string_view(draft->text) : starter_text()));
  if (arguments.has("json")) {
    Json::Object members{{"format", {json_format}}, {"file", {file}}};
    if (draft)
      add_draft_members(*draft, members);
    print_raw(json_text({std::move(members)}));
    return exit_status::done;
  }
  if (draft)
    print_draft(*draft);
  print(Stream::results, format_text("Wrote {}. {}, then:\n", file, draft ? "Check each GUESS in it" : "Edit it"));
  Words next{"buildprobe", "run"};
  if (file != local_profile_file)
    append(next, {"--profile", file});
  for (const std::string& probes : arguments.all("probes"))
    append(next, {"--probes", probes});
  print(Stream::results, format_text("  {}\n", quote_command(next)), Style::strong);
  return exit_status::done;
}

} // namespace

CommandSpec init_command() {
  return {
      .name = "init",
      .operands = "[FOLDER|FILE.toml]",
      .summary = "Write a starter buildprobe.toml, or draft one from a CMake project",
      .details = "The file works as it is, and has examples of options, backends and a kernel of your own. An "
                 "existing file is never replaced.",
      .examples = {"buildprobe init && buildprobe run", "buildprobe init packaging/probes.toml",
                   "buildprobe init --from zlib-ng"},
      .options = {{"from", "SOURCE_DIR", "Draft the profile from this CMake project's options, and mark its guesses"}},
      .run = run_init};
}

} // namespace buildprobe
