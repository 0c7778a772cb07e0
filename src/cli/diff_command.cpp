#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "diagnose/diff.hpp"
#include "format/json.hpp"
#include "format/resolved_profile.hpp"

namespace buildprobe {
namespace {

struct ChangeLook {
  std::string name;
  Style style;
};

ChangeLook look_of(Difference::Change change) {
  switch (change) {
  case Difference::Change::lost: return {"lost", Style::bad};
  case Difference::Change::gained: return {"gained", Style::good};
  case Difference::Change::changed: break;
  }
  return {"changed", Style::plain};
}

Json differences_json(const std::vector<Difference>& differences) {
  Json::Array elements;
  for (const Difference& difference : differences)
    elements.push_back({Json::Object{{"section", {difference.section}},
                                     {"name", {difference.name}},
                                     {"change", {look_of(difference.change).name}},
                                     {"before", {difference.before}},
                                     {"after", {difference.after}},
                                     {"because", json_array(difference.because)}}});
  return {Json::Object{{"format", {json_format}}, {"differences", {std::move(elements)}}}};
}

void print_differences(const std::vector<Difference>& differences) {
  if (differences.empty())
    print(Stream::results, "No differences.\n");
  std::string heading;
  for (const Difference& difference : differences) {
    const bool is_toolchain = difference.section == "toolchain";
    const ChangeLook look = look_of(difference.change);
    const std::string group = is_toolchain ? "toolchain" : look.name;
    if (group != heading) {
      const std::string_view gap = heading.empty() ? "" : "\n";
      print(Stream::results, format_text("{}{}\n", gap, group), Style::strong);
      heading = group;
    }
    const std::string section = is_toolchain ? "" : difference.section + " ";
    print(Stream::results, format_text("  {}{}", section, difference.name), look.style);
    print(Stream::results, format_text(": {} -> {}\n", difference.before, difference.after));
    for (const std::string& reason : difference.because)
      print(Stream::results, format_text("      {}\n", reason), Style::faint);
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
