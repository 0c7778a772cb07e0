#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "model/names.hpp"

namespace buildprobe {
namespace {

struct ListEntry {
  std::string name, summary;
  Json::Object details;
};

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
    for (const auto& [name, baseline] : catalog.baselines) {
      const std::string added =
          baseline.features.empty() ? "" : (baseline.extends.empty() ? "" : " + ") + join(baseline.features, " ");
      entries.push_back({name,
                         join(baseline.arch, ", ") + ": " + baseline.extends + added,
                         {{"arch", json_array(baseline.arch)},
                          {"features", json_array(baseline_features(catalog, name))},
                          {"flags", json_array(baseline.flags)}}});
    }
  return entries;
}

int run_list(const Arguments& arguments) {
  const Words known{"probes", "profiles", "baselines"};
  const Words topics = arguments.operands.empty() ? known : arguments.operands;
  for (const std::string& topic : topics)
    if (!has_word(known, topic))
      throw InputError("cannot list '" + topic + "'" + suggestion(topic, known) + " (choose from " + join(known, ", ") +
                       ")");
  const Catalog catalog = load_catalog(arguments.all("probes"));
  Json::Object document{{"format", {1LL}}};
  for (const std::string& topic : topics) {
    Json::Object members;
    if (!arguments.has("json") && topics.size() > 1)
      print(Stream::results, (topic == topics[0] ? "" : "\n") + topic + ":\n", Style::strong);
    for (ListEntry& entry : entries_of(topic, catalog)) {
      if (!arguments.has("json"))
        print(Stream::results, padded(entry.name, 28) + entry.summary + "\n");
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
