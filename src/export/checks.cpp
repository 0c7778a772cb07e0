#include "export/checks.hpp"

#include "base/format.hpp"
#include "export/call.hpp"
#include "export/questions.hpp"
#include "format/document.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "model/names.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* tester_folder = "probes/include";

/// Each is NAME or NAME>=NUMBER.
Words macro_test_words(const std::string& macro) {
  Words tests;
  for (const MacroTest& test : parse_macro_tests(macro))
    tests.push_back(test.least ? format_text("{}>={}", test.name, *test.least) : test.name);
  return tests;
}

std::string usual_flag(const Probe& probe) {
  if (probe.candidates.empty() || probe.candidates.front().flags.size() != 1)
    return "";
  return probe.candidates.front().flags.front();
}

std::string candidate_calls(const Probe& probe) {
  std::string text;
  for (const Candidate& candidate : probe.candidates) {
    ModuleCall call("candidate", probe.id, probe.where);
    call.words("FLAGS", candidate.flags).words("LINK_FLAGS", candidate.link_flags);
    call.words("LIBRARIES", candidate.libraries).words("COMPILERS", candidate.compilers);
    call.words("VENDORS", candidate.vendors);
    if (candidate.dialect)
      call.word("DIALECT", name_of(*candidate.dialect));
    text += call.words("ARCH", candidate.arch).words("OS", candidate.os).text();
  }
  return text;
}

std::string symptom_calls(const Probe& probe) {
  std::string text;
  for (const Symptom& symptom : probe.symptoms) {
    ModuleCall call("symptom", probe.id, probe.where);
    text += call.word("MATCH", symptom.match).word("MESSAGE", symptom.message).word("FIX", symptom.fix).text();
  }
  return text;
}

void refuse_inexpressible(const Probe& probe, const Location& asked_at) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(probe.builtin ? asked_at : probe.where,
                     format_text("the probe '{}' cannot be exported: {}. To leave out what asks for it, add --set "
                                 "NAME=off",
                                 probe.id, cause));
  };
  if (probe.mpi)
    refuse("the module does not look for MPI, which find_package(MPI) does");
  std::set<Language> used{probe.language};
  for (const SourceFile& source : probe.sources) {
    used.insert(source.language);
    if (!source.shared.empty())
      refuse("the module builds no shared libraries");
  }
  for (const Language language : used)
    if (language != Language::c && language != Language::cxx)
      refuse(format_text("the module asks only C and C++ compilers, and this is {}", info_of(language).title));
  if (probe.value_from != ValueSource::output)
    refuse("the module takes values only from programs that it runs, and this has `value_from`");
}

/// The name between the quotes or angle brackets of an #include line, or nothing.
std::string included_name(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include"))
    return "";
  const std::size_t start = line.find_first_of("\"<");
  if (start == std::string::npos)
    return "";
  line.remove_prefix(start + 1);
  return std::string(line.substr(0, line.find_first_of("\">")));
}

} // namespace

void ModuleChecks::add(const Question& question, const Location& where) {
  if (question.kind == CheckKind::probe)
    add_probe(catalog_.probes.at(question.subject), where);
  else if (!simple_.contains(question.text))
    add_simple(question, where);
}

void ModuleChecks::add_simple(const Question& question, const Location& where) {
  const ExportedQuestion exported = export_question(question, catalog_, where);
  simple_[question.text] = exported.call;
  parts_.insert(exported.runtime_part);
  instruction_sets_.insert(exported.instruction_sets.begin(), exported.instruction_sets.end());
  if (question.kind == CheckKind::compiler_flag)
    note_flags(split_words(question.subject));
}

void ModuleChecks::add_baselines() { parts_.insert({"baselines", "merging_arm", "merging_riscv"}); }

void ModuleChecks::add_probe(const Probe& probe, const Location& where) {
  if (probes_.contains(probe.id))
    return;
  refuse_inexpressible(probe, where);
  for (const std::string& need : probe.needs)
    add(parse_question(need, catalog_), probe.builtin ? where : probe.needs_where);
  parts_.insert({"probes", "probe_builds"});
  if (probe.kind == ProbeKind::payload || !probe.symbols.empty() || probe.reads_profile())
    parts_.insert("payloads");
  if (probe.reads_profile())
    parts_.insert("templates");
  if (probe.stage == Stage::run)
    parts_.insert("running");

  followed_.clear();
  follow_includes(probe, probe.code, "");
  for (const SourceFile& source : probe.sources)
    follow_file(probe, source.path);
  for (const std::string& name : probe.templates)
    if (const auto found = catalog_.templates.find(name); found != catalog_.templates.end())
      follow_includes(probe, found->second.text, "");
  Words folders;
  for (const std::string& folder : probe.include_dirs)
    folders.push_back(place_of(probe, folder));
  if (std::any_of(followed_.begin(), followed_.end(), [](const auto& path) { return path.starts_with(tester_folder); }))
    folders.push_back(format_text("buildprobe:{}", tester_folder));

  note_flags(probe.flags);
  ModuleCall call("probe", probe.id, probe.where);
  call.word("KIND", name_of(probe.kind)).word("LANGUAGE", info_of(probe.language).cmake_name);
  call.word("STAGE", name_of(probe.stage)).words("ARCH", probe.arch).words("OS", probe.os).words("NEEDS", probe.needs);
  call.words("FLAGS", probe.flags).words("LINK_FLAGS", probe.link_flags).words("LIBRARIES", probe.libraries);
  call.words("INCLUDE_DIRS", folders).words("DEFINITIONS", probe.definitions).number("STANDARD", probe.standard);
  call.words("MACRO", macro_test_words(probe.macro)).number("REPEAT", probe.repeat > 1 ? probe.repeat : 0);
  if (probe.timeout_seconds)
    call.word("TIMEOUT", format_text("{}", *probe.timeout_seconds));
  call.words("UNSET_VARIABLES", probe.unset_variables).words("QUERY", probe.query);
  call.words("SYMBOLS", probe.symbols).yes_if("FORBID_WARNINGS", probe.forbid_warnings);
  call.words("TEMPLATES", probe.templates).words("DEFINITIONS_FROM", probe.definitions_from);
  call.words("NAMED_BY", probe.named_by);
  call.yes_if("BUILT_IN", probe.builtin && probe.kind == ProbeKind::payload);
  call.word("VALUE_PREFIX", probe.value_prefix).block("CODE", probe.code);
  std::string text = module_comment(probe.summary) + call.text();

  for (const SourceFile& source : probe.sources)
    text += ModuleCall("source", probe.id, probe.where)
                .word("PATH", place_of(probe, source.path))
                .word("LANGUAGE", info_of(source.language).cmake_name)
                .words("FLAGS", source.flags)
                .yes_if("PLAIN", source.plain)
                .text();
  for (const Candidate& candidate : probe.candidates)
    note_flags(candidate.flags);
  probes_[probe.id] = text + candidate_calls(probe) + symptom_calls(probe);
}

void ModuleChecks::note_flags(const Words& flags) {
  for (const std::string& flag : flags) {
    const bool is_for_power = starts_with_any(flag, {"-mcpu=power", "-mcpu=pwr"});
    if (flag.starts_with("-march=rv"))
      parts_.insert("merging_riscv");
    else if (starts_with_any(flag, {"-march=armv", "-mcpu=", "-mfpu="}) && !is_for_power)
      parts_.insert("merging_arm");
  }
}

void ModuleChecks::follow_includes(const Probe& probe, std::string_view text, const std::string& folder) {
  Words folders = concat(probe.include_dirs, {tester_folder});
  if (!folder.empty())
    folders.insert(folders.begin(), folder);
  for (const std::string_view line : split_lines(text))
    if (const std::string name = included_name(line); !name.empty())
      for (const std::string& place : folders)
        follow_file(probe, path_text((to_path(place) / to_path(name)).lexically_normal()));
}

void ModuleChecks::follow_file(const Probe& probe, const std::string& path) {
  if (followed_.contains(path))
    return;
  std::optional<std::string> text;
  if (const std::optional<std::string_view> content = builtin_content(path)) {
    builtin_files_.insert(path);
    text = *content;
  } else if (to_path(path).is_absolute()) {
    text = read_file(to_path(path));
  }
  if (!text)
    return;
  followed_.insert(path);
  follow_includes(probe, *text, path_text(to_path(path).parent_path()));
}

std::string ModuleChecks::place_of(const Probe& probe, const std::string& path) const {
  if (probe.builtin)
    return "buildprobe:" + path;
  return relative_path(path, probe.where);
}

std::string ModuleChecks::relative_path(const std::string& path, const Location& where) const {
  // Links are followed up to the file's folder, so that both paths are spelt from the same root.
  const fs::path file = to_path(path);
  const fs::path place = fs::weakly_canonical(file.parent_path()) / file.filename();
  const fs::path folder = fs::weakly_canonical(folder_);
  const auto top_of = [](const fs::path& full) {
    const fs::path below = full.relative_path();
    return below.empty() ? full : full.root_path() / *below.begin();
  };
  if (top_of(place) != top_of(folder))
    throw InputError(where, format_text("{} has no folder in common with the module, so the module cannot name it in a "
                                        "way that holds on another machine",
                                        path));
  return path_text(place.lexically_relative(folder));
}

Words ModuleChecks::probe_ids() const {
  Words ids;
  for (const auto& entry : probes_)
    ids.push_back(entry.first);
  return ids;
}

std::string ModuleChecks::questions_text() const {
  std::string text;
  for (const auto& entry : simple_)
    text += entry.second;
  for (const auto& entry : probes_)
    text += (text.empty() ? "" : "\n") + entry.second;
  return text;
}

std::string ModuleChecks::baselines_text() const {
  std::string text;
  const bool has_baselines = parts_.contains("baselines");
  for (const auto& [id, probe] : catalog_.probes) {
    if (probe.kind != ProbeKind::instruction_set || !(has_baselines || instruction_sets_.contains(id)))
      continue;
    ModuleCall call("instruction_set", id, probe.where);
    call.words("ARCH", probe.arch).words("OS", probe.os).words("MACRO", macro_test_words(probe.macro));
    text += call.word("FLAG", usual_flag(probe)).text();
    // A baseline may be spelt with the flags of any set. One that is also asked has its candidates with its probe.
    if (has_baselines && !probes_.contains(id))
      text += candidate_calls(probe);
  }
  if (!has_baselines)
    return text;
  for (const auto& [name, baseline] : catalog_.baselines) {
    ModuleCall call("baseline", name, baseline.where);
    call.words("ARCH", baseline.arch).word("EXTENDS", baseline.extends).words("FEATURES", baseline.features);
    text += call.words("FLAGS", baseline.flags).text();
  }
  return text;
}

std::string ModuleChecks::files_text() const {
  std::string text;
  for (const std::string& path : builtin_files_)
    text += ModuleCall("file", path, {}).block("CODE", std::string(builtin_content(path).value_or(""))).text();
  return text;
}

} // namespace buildprobe
