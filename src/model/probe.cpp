#include "model/probe.hpp"

#include "base/format.hpp"
#include "model/macro_tests.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool allows(const Words& choices, const std::string& value) { return choices.empty() || has_word(choices, value); }

} // namespace

bool uses_language(const Probe& probe, Language language) {
  const auto is_in_it = [&](const SourceFile& source) { return source.language == language; };
  return probe.language == language || std::any_of(probe.sources.begin(), probe.sources.end(), is_in_it);
}

bool applies_to(const Probe& probe, const Target& target) {
  return allows(probe.arch, target.arch) && allows(probe.os, target.os);
}

bool applies_to(const Candidate& candidate, const Compiler& compiler) {
  // nvcc spells its flags as GCC does, so a plain list of flags suits it too.
  const bool spelt_right = !candidate.dialect || candidate.dialect == compiler.dialect ||
                           (candidate.dialect == DialectId::gnu && compiler.dialect == DialectId::nvcc);
  return spelt_right && allows(candidate.compilers, compiler.id) && allows(candidate.arch, compiler.target.arch) &&
         allows(candidate.os, compiler.target.os);
}

Words baseline_features(const Catalog& catalog, const std::string& name, const Location& where) {
  Words features;
  Words visited;
  Location named_at = where;
  for (std::string next = name; !next.empty();) {
    const auto found = catalog.baselines.find(next);
    if (found == catalog.baselines.end()) {
      Words known{"native"};
      for (const auto& entry : catalog.baselines)
        known.push_back(entry.first);
      throw InputError(named_at, format_text("unknown baseline '{}'{} (`buildprobe list baselines` shows them all)",
                                             next, suggestion(next, known)));
    }
    if (has_word(visited, next))
      throw InputError(named_at,
                       format_text("baselines extend each other in a cycle: {} -> {}", join(visited, " -> "), next));
    visited.push_back(next);
    append_new(features, found->second.features);
    named_at = found->second.where;
    next = found->second.extends;
  }
  return features;
}

Words targeted_features(const Catalog& catalog, const Compiler& compiler) {
  Words features;
  for (const auto& [id, probe] : catalog.probes)
    if (probe.kind == ProbeKind::instruction_set && applies_to(probe, compiler.target) &&
        passes_macro_tests(compiler, probe.macro))
      features.push_back(id);
  return features;
}

} // namespace buildprobe
