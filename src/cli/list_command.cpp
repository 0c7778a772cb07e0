#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "model/names.hpp"

namespace buildprobe {
namespace {

/// Most probe ids fit. A longer one pushes its own summary to the right.
constexpr std::size_t listed_name_width = 28;

struct ListEntry {
  std::string name, summary;
  Json::Object details;
};

/// Its architectures, the baseline that it extends, and the features that it adds.
std::string summary_of(const Baseline& baseline) {
  Words parts{baseline.extends, join(baseline.features, " ")};
  std::erase(parts, "");
  return format_text("{}: {}", join(baseline.arch, ", "), join(parts, " + "));
}

std::vector<ListEntry> entries_of(const std::string& topic, const Catalog& catalog) {
  std::vector<ListEntry> entries;
  if (topic == "probes")
    for (const auto& [id, probe] : catalog.probes)
      entries.push_back({id,
                         probe.summary,
                         {{"kind", {name_of(probe.kind)}},
                          {"language", {name_of(probe.language)}},
                          {"stage", {name_of(probe.stage)}},
                          {"arch", json_array(probe.arch)},
                          {"needs", json_array(probe.needs)}}});
  if (topic == "profiles")
    for (const auto& [name, summary] : builtin_profiles())
      entries.push_back({name, summary});
  if (topic == "baselines")
    for (const auto& [name, baseline] : catalog.baselines)
      entries.push_back({name,
                         summary_of(baseline),
                         {{"arch", json_array(baseline.arch)},
                          {"features", json_array(baseline_features(catalog, name))},
                          {"flags", json_array(baseline.flags)}}});
  return entries;
}

int run_list(const Arguments& arguments) {
  const Words known{"probes", "profiles", "baselines"};
  const Words topics = arguments.operands.empty() ? known : arguments.operands;
  for (const std::string& topic : topics)
    if (!has_word(known, topic))
      throw InputError(
          format_text("cannot list '{}'{} (choose from {})", topic, suggestion(topic, known), join(known, ", ")));
  const Catalog catalog = load_catalog(arguments.all("probes"));
  Json::Object document{{"format", {json_format}}};
  for (const std::string& topic : topics) {
    Json::Object members;
    if (!arguments.has("json") && topics.size() > 1) {
      const std::string_view gap = topic == topics[0] ? "" : "\n";
      print(Stream::results, format_text("{}{}:\n", gap, topic), Style::strong);
    }
    for (ListEntry& entry : entries_of(topic, catalog)) {
      if (!arguments.has("json"))
        print(Stream::results, format_text("{}{}\n", padded(entry.name, listed_name_width), entry.summary));
      entry.details.insert(entry.details.begin(), {"summary", {entry.summary}});
      members.push_back({entry.name, {entry.details}});
    }
    document.push_back({topic, {members}});
  }
  if (arguments.has("json"))
    print_raw(json_text({document}));
  return exit_status::done;
}

} // namespace

CommandSpec list_command() {
  return {"list",
          "[probes|profiles|baselines]",
          "Show the built-in probes, profiles and baselines",
          "",
          {"buildprobe list probes", "buildprobe list --json baselines"},
          {},
          false,
          run_list};
}

} // namespace buildprobe
