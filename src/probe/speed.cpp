#include "probe/speed.hpp"

#include "base/format.hpp"
#include "model/ranking.hpp"

#include <cmath>
#include <cstdlib>

namespace buildprobe {
namespace {

Words measurable_probes(const Catalog& catalog, const Results& results) {
  Words ids;
  for (const auto& [id, probe] : catalog.probes)
    if (probe.bench && results.contains(id) && results.at(id).runs == Runs::yes)
      ids.push_back(id);
  return ids;
}

/// The portable kernels of the same families, which need no instruction set. The others are compared with them.
Words reference_kernels_for(const Words& ids, const Catalog& catalog) {
  Words families;
  for (const std::string& id : ids)
    families.push_back(family_of(id));
  Words references;
  for (const auto& [id, probe] : catalog.probes)
    if (probe.bench && probe.needs.empty() && has_word(families, family_of(id)))
      references.push_back(id);
  return references;
}

/// Reads a last line such as "81.5 GFLOP/s".
bool read_speed(std::string_view output, Result& result) {
  const auto lines = split_lines(trim(output));
  if (lines.empty())
    return false;
  const std::string line(lines.back());
  char* rest = nullptr;
  const double speed = std::strtod(line.c_str(), &rest);
  const std::string_view unit = trim(rest);
  if (!std::isfinite(speed) || speed <= 0 || !contains(unit, "/"))
    return false;
  result.speed = speed;
  result.speed_unit = unit;
  return true;
}

Finding not_measured(std::string message, std::string evidence = {}) {
  return {.code = "not-measured",
          .severity = Severity::note,
          .message = std::move(message),
          .evidence = std::move(evidence)};
}

} // namespace

Findings measure_speeds(Engine& engine, Executor& executor, const Catalog& catalog, Results& results) {
  if (const std::string obstacle = executor.obstacle(); !obstacle.empty())
    return {not_measured("No speed was measured: " + obstacle)};
  if (!executor.is_real_hardware())
    return {not_measured("No speed was measured: programs run under an emulator, or a runner that may be one")};
  results.merge(engine.answer(reference_kernels_for(measurable_probes(catalog, results), catalog)));
  const Words ids = measurable_probes(catalog, results);
  if (ids.empty())
    return {not_measured("No speed was measured: the profile needs no probe that has `bench = true` and runs here")};

  Findings notes;
  for (const std::string& id : ids) {
    std::optional<RunJob> job = engine.program_of(id);
    if (!job)
      continue;
    job->arguments.emplace_back("--bench");
    const Outcome outcome = executor.run(*job);
    const char* failure = outcome.end == Outcome::End::timed_out ? "timed out" : "failed";
    if (!outcome.succeeded())
      notes.push_back(not_measured(format_text("{} has no speed: given --bench, it {}", id, failure), outcome.errors));
    else if (!read_speed(outcome.output, results.at(id)))
      notes.push_back(not_measured(id + " has no speed: given --bench, it should print one such as \"81.5 GFLOP/s\"",
                                   outcome.output));
  }
  return notes;
}

} // namespace buildprobe
