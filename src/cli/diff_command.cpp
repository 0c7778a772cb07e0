#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "diagnose/diff.hpp"
#include "format/json.hpp"
#include "format/resolved_profile.hpp"

namespace buildprobe {
namespace {

std::string change_name(const Difference& difference) {
  return Words{"lost", "gained", "changed"}[static_cast<std::size_t>(difference.change)];
}

Json differences_json(const std::vector<Difference>& differences) {
  Json::Array elements;
  for (const Difference& difference : differences)
    elements.push_back({Json::Object{{"section", {difference.section}},
                                     {"name", {difference.name}},
                                     {"change", {change_name(difference)}},
                                     {"before", {difference.before}},
                                     {"after", {difference.after}},
                                     {"because", json_array(difference.because)}}});
  return {Json::Object{{"format", {1LL}}, {"differences", {std::move(elements)}}}};
}

void print_differences(const std::vector<Difference>& differences) {
  if (differences.empty())
    print(Stream::results, "No differences.\n");
  std::string heading;
  for (const Difference& difference : differences) {
    const bool is_toolchain = difference.section == "toolchain";
    if (const std::string group = is_toolchain ? "toolchain" : change_name(difference); group != heading) {
      print(Stream::results, (heading.empty() ? "" : "\n") + group + "\n", Style::strong);
      heading = group;
    }
    const Style styles[] = {Style::bad, Style::good, Style::plain};
    print(Stream::results, "  " + (is_toolchain ? "" : difference.section + " ") + difference.name,
          styles[static_cast<std::size_t>(difference.change)]);
    print(Stream::results, ": " + difference.before + " -> " + difference.after + "\n");
    for (const std::string& reason : difference.because)
      print(Stream::results, "      " + reason + "\n", Style::faint);
  }
}

int run_diff(const Arguments& arguments) {
  if (arguments.operands.size() != 2)
    throw InputError("diff takes two output folders or resolved profiles, as in `buildprobe diff before after`");
  const Report before = read_resolved_profile(to_path(arguments.operands[0]));
  const std::vector<Difference> differences =
      diff_reports(before, read_resolved_profile(to_path(arguments.operands[1])));
  if (arguments.has("json"))
    print_raw(json_text(differences_json(differences)));
  else
    print_differences(differences);
  return differences.empty() ? exit_status::done : exit_status::negative;
}

} // namespace

CommandSpec diff_command() {
  return {.name = "diff",
          .operands = "A B",
          .summary = "Show what was gained or lost between two runs, and why",
          .details = "Each of A and B is an output folder or its profile.toml. Exits 1 if they differ.",
          .examples = {"buildprobe diff before after"},
          .run = run_diff};
}

} // namespace buildprobe
