#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/disassembly.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/wording.hpp"
#include "format/diagnosis_data.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t functions_in_message = 10;
constexpr std::size_t functions_in_evidence = 200;

/// Whether the loader or the runtime chooses it by the CPU: `dot.avx2` and `__memcpy_avx_unaligned` are variants of the
/// indirect functions `dot` and `memcpy`.
bool is_chosen_at_load_time(const std::string& function, const Words& indirect_functions, const Words& guarded) {
  const auto bare = [](std::string_view name) {
    return name.substr(std::min(name.find_first_not_of('_'), name.size()));
  };
  const auto is_parent = [&](const std::string& indirect) {
    const std::string stem(bare(indirect));
    return starts_with_any(bare(function), {stem + ".", stem + "_"});
  };
  return std::any_of(indirect_functions.begin(), indirect_functions.end(), is_parent) ||
         std::any_of(guarded.begin(), guarded.end(),
                     [&](const std::string& glob) { return glob_matches(glob, function); });
}

Finding functions_finding(const Loaded& loaded, const std::vector<FunctionAbove>& functions,
                          const std::string& baseline, Disassembler disassembler) {
  Words names;
  Words lines;
  std::set<std::string> features;
  for (const FunctionAbove& function : functions) {
    features.insert(function.features.begin(), function.features.end());
    names.push_back(demangle(function.name));
    const Words own_features(function.features.begin(), function.features.end());
    lines.push_back(format_text("{}: {}, as in {}", names.back(), join(own_features, ", "), function.instruction));
  }
  return {.code = "above-baseline",
          .message = format_text("{} uses {}, which {} lacks, in {}: {}", display_name(loaded),
                                 listing({features.begin(), features.end()}), baseline,
                                 counted(names.size(), "function"), listing(names, functions_in_message)),
          .fix = "Compile them for the baseline, or call them only after a check of the CPU",
          .evidence = limited_lines(lines, functions_in_evidence),
          .reproduce = quote_command(BinaryTools::disassembly_command(loaded.binary, disassembler))};
}

} // namespace

Findings check_needed_levels(const LoadSet& set, const Baseline& baseline, const Catalog& catalog) {
  Findings findings;
  for (const Loaded& loaded : set) {
    const std::string& level = loaded.binary.needed_level;
    if (!loaded.is_examined() || !catalog.baselines.contains(level))
      continue;
    Words lacking = baseline_features(catalog, level);
    std::erase_if(lacking, [&](const std::string& feature) { return has_word(baseline.features, feature); });
    if (!lacking.empty())
      findings.push_back({.code = "above-baseline",
                          .severity = Severity::error,
                          .message = format_text("{} is marked as needing {}, so the loader refuses it on {}",
                                                 display_name(loaded), level, baseline.name),
                          .fix = format_text("Build it without -mneeded and -z {}", level),
                          .evidence = format_text("{} lacks {}", baseline.name, listing(lacking)),
                          .reproduce = quote_command({"readelf", "--notes", loaded.binary.path})});
  }
  return findings;
}

Findings check_instructions(const LoadSet& set, BinaryTools& tools, const std::string& baseline,
                            const Words& features) {
  const InstructionTable table = builtin_instruction_table();
  Findings findings;
  for (const Loaded& loaded : set) {
    if (!loaded.is_examined())
      continue;
    const auto scan_with = [&](Disassembler which) {
      DisassemblyScan fresh(table, loaded.binary.arch, features);
      const LineSink read = [&](std::string_view line, std::uint64_t) { fresh.read(line); };
      tools.disassemble(loaded.binary, read, which);
      return fresh;
    };
    Disassembler disassembler = Disassembler::usual;
    DisassemblyScan scan = scan_with(disassembler);
    // If both fail, the likelier cause is data among the code, which the newer one would misread more often.
    if (scan.has_unknown_instructions() && !loaded.is_system && has_second_disassembler(loaded.binary))
      if (DisassemblyScan second = scan_with(Disassembler::llvm); !second.has_unknown_instructions()) {
        scan = std::move(second);
        disassembler = Disassembler::llvm;
      }
    if (scan.has_unknown_instructions() && !loaded.is_system)
      findings.push_back(unknown_instructions_finding(display_name(loaded)));
    if (scan.is_garbled()) {
      findings.push_back(
          {.code = "not-examined",
           .severity = Severity::note,
           .message = format_text(
               "The instructions of {} were not examined: without its symbols, it cannot be disassembled reliably",
               display_name(loaded)),
           .fix = "Audit it before it is stripped"});
      continue;
    }
    if (scan.functions().empty())
      continue;
    const Words indirect = tools.indirect_functions(loaded.binary);
    std::vector<FunctionAbove> dispatched;
    std::vector<FunctionAbove> unguarded;
    for (const FunctionAbove& function : scan.functions()) {
      if (loaded.is_system || is_chosen_at_load_time(function.name, indirect, table.guarded_functions))
        dispatched.push_back(function);
      else
        unguarded.push_back(function);
    }
    if (!unguarded.empty()) {
      findings.push_back(functions_finding(loaded, unguarded, baseline, disassembler));
      if (scan.checks_cpu())
        findings.back().message += ". The file also asks the CPU for its features, so some may be guarded";
    }
    if (!dispatched.empty()) {
      Finding note = functions_finding(loaded, dispatched, baseline, disassembler);
      note.code = "dispatched-code";
      note.severity = Severity::note;
      note.message =
          format_text("{} has {} above {}", display_name(loaded), counted(dispatched.size(), "function"), baseline);
      if (loaded.is_system)
        note.message += "; a system library is trusted to check the CPU first";
      else
        note.message += ", chosen at run time by the CPU's features";
      note.fix.clear();
      findings.push_back(std::move(note));
    }
  }
  return findings;
}

} // namespace buildprobe
