#pragma once

#include "model/result.hpp"
#include "model/toolchain.hpp"

#include <cstdint>

// Probes as their files describe them; docs/probe-files.md explains each field.
namespace buildprobe {

enum class ProbeKind { payload, feature, instruction_set, driver };

/// Where a probe's value comes from. Only `output` needs a run.
enum class ValueSource { output, symbol, data, link };

struct SourceFile {
  /// Absolute; or, for a built-in probe, a path of `builtin_files()`.
  std::string path;
  Language language = Language::c;
  Words flags;
  bool plain = false;
  std::string shared;
};

struct Candidate {
  Words flags, link_flags, libraries;
  Words compilers, arch, os; ///< Empty for any.
  std::optional<DialectId> dialect;
  Words vendors; ///< The names under which a variable of `Probe::named_by` chooses it.
};

struct Symptom {
  std::string match;
  Cause cause = Cause::none;
  std::string code, message, fix;
};

/// One thing that a running program asks of the CPU or the system.
struct CpuTest {
  enum class Source { eax, ebx, ecx, edx, xcr0, avx10, hwcap, hwcap2, hwprobe, sysctl, windows };
  Source source = Source::eax;
  std::uint64_t mask = 0;              ///< The bits that must all be set; for `windows` and `avx10`, a number.
  std::uint32_t leaf = 0, subleaf = 0; ///< Of CPUID, for its four registers.
  std::string name;                    ///< For `sysctl`.
};

/// One way to see at run time that an instruction set is there: all its tests pass. With none, it is always there.
struct Detection {
  Words arch, os; ///< Empty for any.
  std::vector<CpuTest> tests;
};

/// Whose rules a template is filled by. `detect` goes by what it holds.
enum class TemplateStyle { detect, cmake, cmake_at_only, meson, autoconf };

/// A file of the project's, such as config.h.in, that is filled with the profile's answers.
struct Template {
  std::string name; ///< Of the filled file: a relative path.
  Location where;
  std::string path; ///< Of the file that `text` was read from; absolute.
  std::string text;
  TemplateStyle style = TemplateStyle::detect;
};

/// What a probe's `templates` and `definitions_from` came to for one toolchain.
struct ProfileInputs {
  std::map<std::string, std::string> files; ///< The filled templates, by name.
  Words definitions;
};

struct Probe {
  std::string id;
  Location where;
  bool builtin = false;
  std::string summary;
  ProbeKind kind = ProbeKind::payload;
  Language language = Language::c;
  Stage stage = Stage::link;
  std::string code;
  std::vector<SourceFile> sources;
  Words needs;
  Location needs_where;
  Words arch, os;
  Words flags, link_flags, libraries;
  std::vector<Candidate> candidates;
  Words include_dirs; ///< Spelt like `SourceFile::path`.
  Words definitions;
  int standard = 0;
  std::string macro;
  int repeat = 1;
  std::optional<double> timeout_seconds;
  bool bench = false;
  std::vector<Symptom> symptoms;
  Words query;
  std::string value_prefix;
  bool value_is_triple = false;
  ValueSource value_from = ValueSource::output;
  Words unset_variables;
  std::vector<Detection> detect; ///< Any one suffices.
  Words implies;                 ///< The other instruction sets that its flags let a compiler use.
  Words cl_implies;              ///< More of them, under the coarser flags of the cl dialect.
  Location implies_where;
  Words symbols; ///< Its sources must define these.
  bool forbid_warnings = false;
  Words templates;        ///< Names in `Catalog::templates`.
  Words definitions_from; ///< Names of options, backends and variables.
  std::string procedure;  ///< If set, the probe is about the Fortran library that has this.
  Words named_by;         ///< The environment variables in which users name that library.
  bool mpi = false;
  bool cross_check = false;
  /// Set once the answers that `templates` and `definitions_from` take are known. It cannot be built before.
  std::optional<ProfileInputs> profile_inputs;

  bool reads_profile() const { return !templates.empty() || !definitions_from.empty(); }
};

struct Baseline {
  std::string name;
  Location where;
  Words arch;
  std::string extends;
  Words features; ///< Its own; `baseline_features` adds the inherited ones.
  Words flags;
  /// Where `flags` name a CPU with -mcpu: the same instruction sets as -march spells them, if that is known.
  Words level_flags;
};

/// Every probe, baseline and template that can be named: the built-in ones and the user's.
struct Catalog {
  std::map<std::string, Probe> probes;
  std::map<std::string, Baseline> baselines;
  std::map<std::string, Template> templates;
};

/// Whether its `code` or any of its sources is in that language.
bool uses_language(const Probe& probe, Language language);
bool applies_to(const Probe& probe, const Target& target);
bool applies_to(const Candidate& candidate, const Compiler& compiler);
/// The instruction-set probes that a named baseline holds. An unknown name is an InputError at `where`.
Words baseline_features(const Catalog& catalog, const std::string& name, const Location& where = {});
/// The instruction-set probes whose macros the compiler defines under the user's flags: the default baseline.
Words targeted_features(const Catalog& catalog, const Compiler& compiler);

} // namespace buildprobe
