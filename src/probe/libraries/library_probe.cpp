// Many libraries are a BLAS, and a machine often has several. Trying them until one links would answer for the system's
// wherever the user's own has a flaw, and nobody would notice. There are three places where another can slip in:
//
//   the search   The named one spells its symbols otherwise, or lacks what it needs. So each library is first surveyed
//                for every spelling of one procedure, and then given its needs.
//   the link     A library in the user's flags comes first. So the linker is asked which file defines the procedure.
//   the start    The loader finds another file of the same name, such as libblas.so.3. So the program lists the files
//                that it has loaded.
#include "probe/libraries/library_probe.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "probe/libraries/library_choice.hpp"
#include "probe/libraries/link_needs.hpp"
#include "probe/libraries/static_libraries.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// How a Fortran library may spell its procedures. The macros are those of probes/linear_algebra/fortran.h.
struct SymbolSpelling {
  const char* pattern;
  const char* flags;
};
constexpr SymbolSpelling symbol_spellings[] = {
    {"NAME_", ""},
    {"NAME_64_", "-DBLAS_SYMBOL_SUFFIX=64_"},
    {"NAME__64", "-DBLAS_SYMBOL_SUFFIX=_64"},
    {"scipy_NAME_", "-DBLAS_SYMBOL_PREFIX=scipy_"},
    {"scipy_NAME_64_", "-DBLAS_SYMBOL_PREFIX=scipy_ -DBLAS_SYMBOL_SUFFIX=64_"},
    {"NAME", "-DNO_APPEND_FORTRAN"},
    {"NAME_64", "-DNO_APPEND_FORTRAN -DBLAS_SYMBOL_SUFFIX=_64"},
};
/// A library with only these is of the same kind, but not one that the probe can call.
constexpr const char* other_interfaces[] = {"cblas_NAME", "cblas_NAME64_", "bli_NAME", "LAPACKE_NAME", "NAME64_"};

/// What one link showed of a line.
struct Survey {
  ToolResult linked;
  bool is_conclusive = false; ///< The linker was seen to name what it lacks.
  std::string symbol;         ///< The first spelling that is defined, if any.
  Words flags;                ///< Those of that spelling.
  std::string other_symbol;   ///< One of another interface that is defined.
};

Survey survey(const LinkTrial& trial, const Probe& probe, const LibraryLine& line) {
  const std::string made_up = "buildprobe_made_up_function";
  const auto spelt = [&](const char* pattern) { return replace_all(pattern, "NAME", probe.procedure); };
  Words symbols;
  for (const SymbolSpelling& spelling : symbol_spellings)
    symbols.push_back(spelt(spelling.pattern));
  for (const char* pattern : other_interfaces)
    symbols.push_back(spelt(pattern));
  Survey found{trial.trace(concat(symbols, {made_up}), line)};
  const Words undefined = trial.undefined_in(found.linked);
  found.is_conclusive = has_word(undefined, made_up);
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    const std::string& symbol = symbols[index];
    if (has_word(undefined, symbol) ||
        (!found.is_conclusive && traced_definition(found.linked.step.output, symbol).empty()))
      continue;
    if (index < std::size(symbol_spellings)) {
      found.symbol = symbol;
      found.flags = split_words(symbol_spellings[index].flags);
    } else {
      found.other_symbol = symbol;
    }
    break;
  }
  return found;
}

/// Whether the program listed the files that it loaded, and this is not among them.
bool loaded_other_than(const Result& result, const std::string& file) {
  constexpr std::string_view mark = "loaded: ";
  bool has_list = false;
  for (const std::string_view line : split_lines(result.evidence.back().output))
    if (line.starts_with(mark)) {
      has_list = true;
      if (is_same_file(std::string(line.substr(mark.size())), file))
        return false;
    }
  return has_list;
}

class LibraryFinder {
public:
  LibraryFinder(const ProbeContext& context, RunStage& run_stage, const Probe& probe, const std::vector<Result>& needs)
      : context_(context), run_stage_(run_stage), probe_(probe), needs_(needs), trial_(context),
        demands_(library_demands(trial_, probe)) {
    for (const Result& need : needs) {
      append_new_flags(inherited_flags_, need.flags);
      inherited_ = followed_by(inherited_, {need.link_flags, need.libraries});
    }
  }

  Evaluation evaluate() {
    const std::optional<NamedLibrary> named = named_library(trial_, probe_);
    Evaluation evaluation = named ? answer_for_named(*named) : answer_for_first_candidate();
    Result& result = evaluation.built.result;
    result.findings.insert(result.findings.end(), passed_over_.begin(), passed_over_.end());
    return evaluation;
  }

private:
  Evaluation answer_for_named(const NamedLibrary& named) {
    const std::string who = format_text("{}={}", named.variable, quote_shell(named.value));
    const LinkTrial isolated = trial_.isolated();
    std::optional<Evaluation> first_failure;
    for (const LibraryChoice& choice : named.choices) {
      const Survey found = survey(isolated, probe_, choice.line);
      Evaluation evaluation;
      Result& result = evaluation.built.result;
      if (found.is_conclusive && found.symbol.empty())
        result = no_because(Cause::missing_symbol, lack_of_procedure(found), {found.linked.step});
      else
        evaluation = answer_for(choice, found, true);
      if (result.builds == Builds::yes && !found.symbol.empty())
        check_that_it_comes_first(isolated.file_defining(found.symbol, choice.line), choice, found, result);
      if (result.builds != Builds::no)
        return evaluation;
      if (!first_failure)
        first_failure = std::move(evaluation);
    }
    refuse(who, first_failure->built.result);
    return *first_failure;
  }

  Evaluation answer_for_first_candidate() {
    bool is_linker_understood = false;
    for (LibraryChoice& choice : candidate_libraries(trial_, probe_)) {
      const Survey found = survey(trial_, probe_, followed_by(choice.line, inherited_));
      if (found.linked.broke())
        return {{failure_of(found.linked)}};
      is_linker_understood = is_linker_understood || found.is_conclusive;
      if (found.symbol.empty()) {
        note_absence(choice, found);
        continue;
      }
      if (choice.line.empty() && hides_libs(found.symbol))
        choice.line = trial_.libs();
      Evaluation evaluation = answer_for(
          choice, found, !choice.file_in_named_folder.empty() || (!demands_.empty() && !choice.line.empty()));
      Result& result = evaluation.built.result;
      if (result.builds != Builds::no)
        return evaluation;
      const std::string file = trial_.file_defining(found.symbol, followed_by(choice.line, inherited_));
      if (choice.line.empty() && inherited_.empty()) {
        refuse(file.empty() ? "The library in your flags" : file, result);
        return evaluation;
      }
      pass_over(file.empty() ? quote_command(choice.line.words()) : file, result.reason, result.evidence.back());
    }
    if (!demands_.empty() && !is_linker_understood)
      return {{unknown_because("the linker does not say which symbols it lacks, so no library could be held against "
                               "BLA_STATIC and BLA_SIZEOF_INTEGER")}};
    if (!demands_.empty())
      return {{no_because(Cause::missing_library, "no library is as BLA_STATIC and BLA_SIZEOF_INTEGER demand")}};
    // This gives the "no" its controls and culprits, and serves a linker whose messages we cannot read.
    return evaluate_probe(context_, run_stage_, probe_, needs_, nullptr);
  }

  /// Whether a library of the probe's needs, as OpenBLAS for LAPACK, would answer in place of one in LIBS.
  bool hides_libs(const std::string& symbol) const {
    if (inherited_.empty() || trial_.libs().empty())
      return false;
    const std::string users = trial_.file_defining(symbol, {});
    return !users.empty() && !is_same_file(users, trial_.file_defining(symbol, inherited_));
  }

  /// `is_users` says that a build would not come to this choice by itself.
  Evaluation answer_for(const LibraryChoice& choice, const Survey& found, bool is_users) {
    LibraryLine line = followed_by(choice.line, inherited_);
    std::string file;
    Findings findings;
    if (!found.symbol.empty()) {
      line = with_needs(line, found.symbol, choice.line.empty() && inherited_.empty(), findings);
      file = trial_.file_defining(found.symbol, line);
    }
    // Other procedures need it, even if this one does not.
    if (is_archive(file) && !line.empty() && trial_.link({}, {{}, {"m"}}).ok())
      append_new(line.libraries, {"m"});
    Words flags = inherited_flags_;
    append_new_flags(flags, concat(choice.flags, found.flags));
    Evaluation evaluation = evaluate_with_line(flags, line);
    if (!file.empty() && !is_archive(file) && run_stage_.runs_here(context_))
      make_loader_find(file, flags, line, evaluation, findings);

    Result& result = evaluation.built.result;
    if (result.builds != Builds::yes)
      return evaluation;
    if (const char* size = result.value == "ilp64" ? "8" : "4";
        !demands_.integer_size.empty() && needs_.empty() && result.value && demands_.integer_size != size)
      return {{no_because(
          Cause::missing_library,
          format_text("its integers have {} bytes, and BLA_SIZEOF_INTEGER is {}", size, demands_.integer_size),
          result.evidence)}};
    // A library that the probe's needs have brought was examined with them.
    const bool is_new = !choice.line.empty() || needs_.empty();
    if (const std::string folder = is_new && !file.empty() ? folder_passed_over(trial_, choice.line, file) : "";
        !folder.empty())
      pass_over("a library in " + folder, "the linker finds none there that it can use, and takes " + file,
                found.linked.step);
    if (is_new && is_archive(file))
      if (const std::optional<Finding> finding = non_pic_finding(trial_, file))
        findings.push_back(*finding);
    if (is_new && !found.flags.empty())
      findings.push_back(
          {.code = "library-symbols-differ",
           .message = format_text("The library of {} has {} in place of {}_, so code that calls the usual "
                                  "names does not link to it",
                                  probe_.id, found.symbol, probe_.procedure),
           .fix = "Tell the project of that spelling, or name a build of the library without it",
           .evidence = file});
    result.findings = findings;
    if (is_users && !probe_.named_by.empty())
      result.build_inputs.push_back(
          {.cmake_name = cmake_name(), .variable = probe_.named_by.front(), .words = line.words()});
    return evaluation;
  }

  LibraryLine with_needs(const LibraryLine& line, const std::string& symbol, bool is_in_users_flags,
                         Findings& findings) const {
    const ToolResult alone = trial_.trace({symbol}, line); // The link that `file_defining` then finds in the cache.
    if (alone.ok())
      return line;
    const LibraryLine start = is_in_users_flags ? trial_.libs() : line;
    const std::optional<LibraryLine> needs = find_link_needs(trial_, {symbol}, start);
    if (!needs)
      return line;
    // The line starts with a repeat of LIBS, which may be all that it takes.
    const std::string fix = needs->empty() ? "Name the libraries of LIBS twice, or each after those that need it"
                                           : format_text("Link {} after it", quote_command(needs->words()));
    if (is_in_users_flags)
      findings.push_back({.code = "library-needs-more",
                          .message = format_text("The library of {} in your flags does not link alone: it needs {}",
                                                 probe_.id, some_symbols(trial_.undefined_in(alone))),
                          .fix = fix,
                          .fix_tested = true,
                          .evidence = decisive_line(alone.step.output)});
    return followed_by(start, *needs);
  }

  Evaluation evaluate_with_line(const Words& flags, const LibraryLine& line) const {
    return evaluate_with_supplied(
        context_, run_stage_, probe_, needs_,
        {.builds = Builds::yes, .flags = flags, .link_flags = line.link_flags, .libraries = line.libraries});
  }

  /// Where the program did not load the file that it was linked with, answers for that file by way of a run path.
  void make_loader_find(const std::string& file, const Words& flags, LibraryLine& line, Evaluation& evaluation,
                        Findings& findings) const {
    const Result first = evaluation.built.result;
    const bool loaded_other = first.runs == Runs::yes && loaded_other_than(first, file);
    if (!loaded_other && first.cause != Cause::loader_fails)
      return;
    std::error_code ignored;
    const std::string run_path = "-Wl,-rpath," + path_text(fs::weakly_canonical(to_path(file), ignored).parent_path());
    const LibraryLine found_at_start = followed_by({{run_path}}, line);
    Evaluation again = evaluate_with_line(flags, found_at_start);
    const Result& second = again.built.result;
    const bool is_cured = second.runs == Runs::wrong || (second.runs == Runs::yes && !loaded_other_than(second, file));
    Finding finding{.code = "library-not-loaded",
                    .message = format_text("Programs are linked with {}, but the loader {}", file,
                                           loaded_other ? "gives them another library of that name" : "cannot find it"),
                    .fix = format_text("Add {} to your link flags", quote_shell(run_path)),
                    .fix_tested = is_cured,
                    .evidence = first.evidence.back().output};
    if (is_cured) {
      line = found_at_start;
      evaluation = std::move(again);
    } else if (loaded_other) {
      finding.fix = "Take the other out of LD_LIBRARY_PATH, LD_PRELOAD and the run paths in your flags";
      Result& result = evaluation.built.result;
      result.runs = Runs::unknown;
      result.value.reset();
      result.reason = "the loader puts another library in place of " + file;
    } else {
      return;
    }
    findings.push_back(finding);
  }

  void check_that_it_comes_first(const std::string& named_file, const LibraryChoice& choice, const Survey& found,
                                 Result& result) const {
    const std::string file = trial_.file_defining(found.symbol, choice.line);
    if (file.empty() || named_file.empty() || is_same_file(file, named_file))
      return;
    result = no_because(Cause::missing_library, format_text("your link flags put {} before it", file),
                        {trial_.trace({found.symbol}, choice.line).step});
  }

  std::string cmake_name() const {
    for (const std::string& variable : probe_.named_by)
      if (variable.ends_with("_LIBRARIES"))
        return variable;
    return {};
  }

  std::string lack_of_procedure(const Survey& found) const {
    if (!found.is_conclusive)
      return decisive_words(found.linked.step.output);
    const std::string lack = format_text("it has no {}_, in any spelling that is known", probe_.procedure);
    return found.other_symbol.empty() ? lack : format_text("{}, only {}", lack, found.other_symbol);
  }

  /// For a choice without the procedure, which matters only if the user seems to have meant it.
  void note_absence(const LibraryChoice& choice, const Survey& found) {
    std::string library = choice.file_in_named_folder;
    if (choice.line.empty() && found.is_conclusive) {
      library = join(lookalike_libraries(trial_, probe_), " ");
      if (library.empty() && inherited_.empty() && !found.other_symbol.empty())
        library = trial_.file_defining(found.other_symbol, {});
    }
    if (!library.empty())
      pass_over(library, lack_of_procedure(found), found.linked.step);
  }

  void pass_over(const std::string& library, const std::string& reason, const Step& step) {
    passed_over_.push_back(
        {.code = "library-passed-over",
         .message = format_text("The answer to {} is not about {}: {}", probe_.id, library, reason),
         .fix = format_text("Name the whole link line of the one that you mean in {}", probe_.named_by.front()),
         .evidence = decisive_line(step.output)});
  }

  void refuse(const std::string& who, Result& result) const {
    result.findings.push_back(
        {.code = "named-library-unusable",
         .message = format_text("{} cannot serve as {}, and no other was tried: {}", who, probe_.id, result.reason),
         .culprits = result.culprits,
         .fix = format_text("Give {} the library's whole link line, with -L for its folder, and name no other",
                            probe_.named_by.front()),
         .evidence = result.evidence.empty() ? "" : decisive_line(result.evidence.back().output)});
    result.is_explained = true;
    result.reason = format_text("{}: {}", who, result.reason);
  }

  const ProbeContext& context_;
  RunStage& run_stage_;
  const Probe& probe_;
  const std::vector<Result>& needs_;
  LinkTrial trial_;
  LibraryDemands demands_;
  Words inherited_flags_;
  LibraryLine inherited_;
  Findings passed_over_;
};

} // namespace

Evaluation evaluate_library_probe(const ProbeContext& context, RunStage& run_stage, const Probe& probe,
                                  const std::vector<Result>& needs) {
  if (!context.can_link() || !inheritance_of(context, probe, needs))
    return evaluate_probe(context, run_stage, probe, needs, nullptr);
  return LibraryFinder(context, run_stage, probe, needs).evaluate();
}

bool is_library_configured(const ProbeContext& context, const Probe& probe) {
  const LinkTrial trial(context);
  if (named_library(trial, probe) || (probe.needs.empty() && !library_demands(trial, probe).empty()) ||
      !lookalike_libraries(trial, probe).empty())
    return true;
  return has_role(trial.flags.link, FlagRole::library) && !survey(trial, probe, {}).symbol.empty();
}

} // namespace buildprobe
