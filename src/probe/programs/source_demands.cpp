#include "probe/programs/source_demands.hpp"

#include "base/format.hpp"
#include "model/question_forms.hpp"
#include "probe/programs/object_symbols.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/sources.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

void add_definitions_of_needs(const Probe& probe, const Catalog& catalog, Words& visited, Words& definitions) {
  for (const std::string& need : probe.needs) {
    if (has_word(visited, need))
      continue;
    visited.push_back(need);
    const Question question = parse_question(need, catalog);
    add_new_definitions(definitions, question.definitions);
    if (question.kind == CheckKind::probe)
      add_definitions_of_needs(catalog.probes.at(question.subject), catalog, visited, definitions);
  }
}

/// An external procedure in any mangling, or one of a module as gfortran and Flang spell it.
bool is_fortran_symbol_of(const std::string& symbol, const std::string& name) {
  const std::string lower = to_lower(name);
  const std::string bare = to_lower(symbol.substr(symbol.starts_with('_') ? 1 : 0));
  return is_one_of(bare, {lower, lower + "_", lower + "__"}) || symbol.ends_with("_MOD_" + lower) ||
         (contains(symbol, "_QM") && (symbol.ends_with("P" + lower) || symbol.ends_with("E" + lower)));
}

} // namespace

Words definitions_of(const Probe& probe, const Catalog& catalog) {
  Words definitions = probe.definitions;
  if (probe.profile_inputs)
    add_new_definitions(definitions, probe.profile_inputs->definitions);
  Words visited;
  add_definitions_of_needs(probe, catalog, visited, definitions);
  return definitions;
}

std::optional<Result> forbidden_warning(const Probe& probe, const Step& compile) {
  const std::string warning = probe.forbid_warnings ? first_source_warning(compile.output) : "";
  if (warning.empty())
    return std::nullopt;
  return no_because(Cause::compiler_rejects, "it forbids warnings: " + warning, {compile});
}

std::optional<Result> missing_demanded_symbol(const Probe& probe, const Target& target,
                                              const std::vector<ToolResult>& compiled) {
  if (probe.symbols.empty())
    return std::nullopt;
  Words defined;
  std::vector<Step> evidence;
  bool all_were_read = true;
  for (const ToolResult& unit : compiled) {
    const std::optional<Words> symbols = unit.ok() ? object_symbols(*unit.artifact.bytes) : std::nullopt;
    all_were_read = all_were_read && symbols;
    append(defined, symbols.value_or(Words{}));
    evidence.push_back(unit.step);
  }
  Words missing = probe.symbols;
  std::erase_if(missing, [&](const std::string& name) {
    return std::any_of(defined.begin(), defined.end(), [&](const std::string& symbol) {
      return is_symbol_of(symbol, name, has_leading_underscore(target)) ||
             (uses_language(probe, Language::fortran) && is_fortran_symbol_of(symbol, name));
    });
  });
  if (missing.empty())
    return std::nullopt;
  if (!all_were_read)
    return unknown_because("its `symbols` cannot be read from this compiler's object files", std::move(evidence));
  return no_because(Cause::missing_symbol,
                    format_text("its sources compile, but do not define {}", join(missing, " or ")),
                    std::move(evidence));
}

} // namespace buildprobe
