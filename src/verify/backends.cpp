// Is some file compiled for each backend that is on? A backend is its instruction sets, and each must be allowed in
// some file. One without any, such as OpenMP, is the macros that its flags add.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/flags.hpp"
#include "verify/readers/readers.hpp"
#include "verify/target_attributes.hpp"

#include <algorithm>
#include <cctype>

namespace buildprobe::verify {
namespace {

bool lies_in_folder_named(const std::string& source, const std::string& root,
                          std::initializer_list<std::string_view> names) {
  const std::string path = to_lower(shown_path(source, root));
  const auto steps = split(path, '/');
  return lies_under(source, root) &&
         std::any_of(steps.begin(), steps.end() - 1, [&](std::string_view step) { return is_one_of(step, names); });
}

/// Tests may have flags of their own, and no user gets their code. They stay only where the project compiles nothing
/// else itself, as a library of headers does.
std::vector<JudgedUnit> without_tests(const std::vector<JudgedUnit>& units, const ConfiguredBuild& build) {
  std::vector<JudgedUnit> rest = units;
  std::erase_if(rest, [&](const JudgedUnit& judged) {
    return lies_in_folder_named(judged.unit->source, build.source_folder, {"test", "tests", "testing", "testsuite"});
  });
  const auto is_projects_own = [&](const JudgedUnit& judged) {
    return lies_under(judged.unit->source, build.source_folder) &&
           !lies_in_folder_named(judged.unit->source, build.source_folder,
                                 {"_deps", "deps", "extern", "external", "subprojects", "third_party", "third-party",
                                  "vendor", "bench", "benchmark", "benchmarks", "examples"});
  };
  return std::any_of(rest.begin(), rest.end(), is_projects_own) ? rest : units;
}

/// A resolved profile records this only as the variable's reason.
bool holds_baseline_flags(const Variable& variable) {
  return variable.value && std::any_of(variable.because.begin(), variable.because.end(), [](const std::string& reason) {
           return reason.starts_with("from the flags of the baseline ");
         });
}

class BackendCheck {
public:
  BackendCheck(Examination& examination, const std::vector<JudgedUnit>& units)
      : examination_(examination), meanings_(examination.meanings), units_(without_tests(units, examination.build)),
        files_(units_.size() < units.size() ? "file outside the tests" : "file"),
        baseline_(features_of_baseline(examination).value_or(Words{})) {
    for (const JudgedUnit& judged : units_)
      append_new(configurations_, {judged.unit->configuration});
  }

  void check(const std::string& name, const Decision& backend) {
    const Meaning& meaning = meanings_.of_probed(backend.flags);
    if (!meaning.obstacle.empty()) {
      examination_.add_unexamined("The code of " + name, meaning.obstacle);
      return;
    }
    // The rest are the user's own probes, or those for which this compiler has no macro.
    const Words unannounced = except(backend.instruction_sets, meaning.features);
    const Words sets = except(backend.instruction_sets, unannounced);
    const Words macros = sets.empty() || !unannounced.empty() ? added_macros(meaning) : Words{};
    if (sets.empty() && macros.empty()) {
      if (!unannounced.empty() || !backend.flags.empty())
        examination_.add_unexamined("The code of " + name,
                                    "no macro of the compiler shows a file to be compiled for it");
      return;
    }
    Words missing;
    Words configurations;
    for (const std::string& configuration : configurations_) {
      Words lacking = lacking_sets(sets, wider_sets(backend, sets), configuration);
      if (lacking.empty() && !macros.empty() && !has_unit_with(macros, configuration) &&
          !(has_attributed_code() && !backend.instruction_sets.empty()))
        lacking = {"what " + quote_command(backend.flags) + " enables"};
      if (!lacking.empty())
        configurations.push_back(configuration);
      append_new(missing, lacking);
    }
    if (!missing.empty())
      report_missing(name, backend, missing, configurations);
  }

  /// For a variable that hands the baseline's flags to the project.
  void check_baseline_flags(const std::string& name) {
    const Report& report = examination_.report;
    const Words announced = meanings_.of_probed(report.baseline_flags).features;
    const Decision baseline{.instruction_sets = except(baseline_, except(baseline_, announced))};
    Words dispatched;
    for (const auto& entry : report.backends)
      if (entry.second.dispatch)
        append_new(dispatched, except(entry.second.instruction_sets, baseline_));
    Words missing;
    for (const std::string& configuration : configurations_)
      append_new(missing, lacking_sets(baseline.instruction_sets, dispatched, configuration));
    if (missing.empty())
      return;
    if (const std::string cause = doubt(baseline); !cause.empty()) {
      examination_.add_unexamined("The effect of " + name, cause);
      return;
    }
    examination_.findings.push_back(
        {.code = "backend-not-compiled",
         .message = format_text("{} gives the project the baseline {}, but no {} is compiled for {}", name,
                                report.baseline, files_, listing(missing)),
         .fix = "Look for a condition of the project's own that drops the flags, or a later flag that undoes them",
         .evidence = "The baseline's flags are " + quote_command(report.baseline_flags)});
  }

private:
  /// Those in lower case name a CPU, and not what it can do.
  Words added_macros(const Meaning& meaning) {
    const Compiler& plain = meanings_.of_probed({}).compiler;
    const auto is_lower = [](char letter) { return std::islower(static_cast<unsigned char>(letter)) != 0; };
    Words macros;
    for (const auto& [macro, value] : meaning.compiler.macros)
      if (!plain.macros.contains(macro) &&
          (macro.starts_with("__riscv") || std::none_of(macro.begin(), macro.end(), is_lower)))
        macros.push_back(macro);
    return macros;
  }

  bool has_unit_with(const Words& macros, const std::string& configuration) {
    return std::any_of(units_.begin(), units_.end(), [&](const JudgedUnit& judged) {
      const Compiler& compiler = meanings_.of(*judged.unit).compiler;
      return judged.unit->configuration == configuration &&
             std::all_of(macros.begin(), macros.end(), [&](const auto& one) { return compiler.macros.contains(one); });
    });
  }

  bool has_attributed_code() {
    if (!attributed_)
      attributed_ = find_attributed_code(examination_, units_);
    return !attributed_->units.empty();
  }

  /// All that the flags of one instruction set allow.
  Words implied_by(const std::string& set) {
    const auto result = examination_.report.probes.find(set);
    return result == examination_.report.probes.end() ? Words{} : meanings_.of_probed(result->second.flags).features;
  }

  /// The instruction sets of other dispatched backends that bring this one's with them. A file for AVX-512 allows AVX2
  /// too, but is of no use to a CPU that has no more.
  Words wider_sets(const Decision& backend, const Words& sets) {
    Words highest = except(sets, baseline_);
    if (!backend.dispatch || highest.empty())
      return {};
    for (const std::string& set : sets)
      highest = except(highest, except(implied_by(set), {set}));
    const Words own = concat(baseline_, meanings_.of_probed(backend.flags).features);
    Words wider;
    for (const auto& [name, other] : examination_.report.backends)
      for (const std::string& set : except(other.instruction_sets, own))
        if (other.dispatch && except(highest, implied_by(set)) != highest)
          append_new(wider, {set});
    return wider;
  }

  /// The instruction sets of a compile without the flags that bring any of `wider`.
  Words features_without(const CompileUnit& unit, const Words& wider) {
    const Compiler compiler = compiler_of(unit);
    const Words fixed = concat(compiler.program, toolchain_flags(compiler.arguments));
    const CompileUnit bare{.folder = unit.folder, .language = unit.language, .command = fixed};
    const Words narrow = filter_flags(compiler.arguments, [&](const Words& group) {
      return !has_trait(group, names_cpu) || except(wider, meanings_.of(bare, group).features) == wider;
    });
    return meanings_.of(bare, narrow).features;
  }

  /// Those of `sets` that no file is compiled for, other than by way of `wider` ones.
  Words lacking_sets(Words sets, const Words& wider, const std::string& configuration) {
    const auto is_narrow = [&](const JudgedUnit& judged) { return except(wider, judged.features) == wider; };
    const auto strike = [&](const std::vector<JudgedUnit>& units) {
      for (const JudgedUnit& judged : units)
        if (judged.unit->configuration == configuration && is_narrow(judged))
          sets = except(sets, judged.features);
    };
    strike(units_);
    for (const JudgedUnit& judged : units_)
      if (!sets.empty() && judged.unit->configuration == configuration && !is_narrow(judged))
        sets = except(sets, features_without(*judged.unit, wider));
    if (!sets.empty() && has_attributed_code())
      strike(attributed_->units);
    return sets;
  }

  /// Why code for a backend might be there unseen.
  std::string doubt(const Decision& backend) const {
    const Compiles& compiles = examination_.build.compiles;
    const auto is_unclear = [&](const CompileUnit& unit) { return !meanings_.of(unit).obstacle.empty(); };
    if (!compiles.obstacle.empty() || std::any_of(compiles.units.begin(), compiles.units.end(), is_unclear))
      return "not all compiles are known";
    const auto hides_features = [&](const CompileUnit& unit) { return !meanings_.of(unit).tells_features(); };
    if (!backend.instruction_sets.empty() && std::any_of(compiles.units.begin(), compiles.units.end(), hides_features))
      return "the Fortran sources may hold its code";
    if (attributed_ && !attributed_->obstacle.empty())
      return attributed_->obstacle;
    if (!backend.instruction_sets.empty() && !compiles.assembly_sources.empty())
      return format_text("no C or C++ file is compiled for it, and {} may hold its code",
                         counted(compiles.assembly_sources.size(), "assembly source"));
    if (meanings_.of_probed({}).compiler.id == "msvc" && !backend.instruction_sets.empty())
      return "MSVC takes intrinsics without a flag";
    return "";
  }

  void report_missing(const std::string& name, const Decision& backend, const Words& missing,
                      const Words& configurations) {
    if (const std::string cause = doubt(backend); !cause.empty()) {
      examination_.add_unexamined("The code of " + name, cause);
      return;
    }
    std::string message = format_text("{} is on, but no {} is compiled for {}", name, files_, listing(missing));
    if (configurations.size() < configurations_.size())
      message += " in " + listing(configurations);
    const auto allows_it = [&](const JudgedUnit& judged) {
      return has_word(configurations, judged.unit->configuration) && has_all(judged.features, missing);
    };
    if (std::any_of(units_.begin(), units_.end(), allows_it))
      message += ", except those of a wider backend";
    examination_.findings.push_back(
        {.code = "backend-not-compiled",
         .message = message,
         .fix = format_text("Look for a condition of the project's own that drops the code, or run with --set {}=off",
                            name),
         .evidence = backend.flags.empty() ? "" : "It was probed with " + quote_command(backend.flags)});
  }

  Examination& examination_;
  FlagMeanings& meanings_;
  std::vector<JudgedUnit> units_;
  std::string files_; ///< What messages call one of them.
  Words baseline_;
  Words configurations_;
  std::optional<AttributedCode> attributed_;
};

} // namespace

void check_backends(Examination& examination, const std::vector<JudgedUnit>& units, const Followed& followed) {
  BackendCheck check(examination, units);
  for (const auto& [name, backend] : examination.report.backends) {
    const bool reaches_build = !backend.delivery.is_private || !backend.delivery.arguments.empty();
    if (backend.value && reaches_build && !followed.lost.contains(name) && !followed.foreign.contains(name))
      check.check(name, backend);
  }
  for (const auto& [name, variable] : examination.report.variables)
    if (holds_baseline_flags(variable) && followed.arrived.contains(name))
      check.check_baseline_flags(name);
}

} // namespace buildprobe::verify
