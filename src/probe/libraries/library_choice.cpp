#include "probe/libraries/library_choice.hpp"

#include "base/format.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string library_file_in(const std::string& folder, const std::string& library) {
  for (const char* suffix : {"so", "dylib", "dll.a", "a"})
    if (std::string file = format_text("{}/lib{}.{}", folder, library, suffix);
        file_state(file).kind == FileState::Kind::file)
      return file;
  return {};
}

LibraryChoice choice_of(const LinkTrial& trial, const Candidate& candidate) {
  LibraryChoice choice{candidate.flags, {candidate.link_flags, candidate.libraries}};
  for (const std::string& folder : trial.named_folders())
    if (!candidate.libraries.empty() && choice.file_in_named_folder.empty())
      choice.file_in_named_folder = library_file_in(folder, candidate.libraries.front());
  return choice;
}

/// Leaves the choices that could meet the demands, going by their names as FindBLAS does. If none could, all stay, so
/// that the answer can say what is wrong with them.
std::vector<LibraryChoice> narrowed(std::vector<LibraryChoice> choices, const LibraryDemands& demands) {
  const auto has_other_size = [&](const LibraryChoice& choice) {
    if (demands.integer_size.empty() || choice.line.libraries.empty())
      return false;
    const std::string& name = choice.line.libraries.front();
    return (contains(name, "64") && !contains(name, "_lp64")) != (demands.integer_size == "8");
  };
  if (!std::all_of(choices.begin(), choices.end(), has_other_size))
    std::erase_if(choices, has_other_size);
  for (LibraryChoice& choice : choices)
    if (demands.is_static && !choice.line.libraries.empty())
      choice.line.libraries.front() = format_text(":lib{}.a", choice.line.libraries.front());
  return choices;
}

std::vector<LibraryChoice> in_order_of_trial(std::vector<LibraryChoice> choices) {
  std::stable_partition(choices.begin(), choices.end(), [](const LibraryChoice& choice) {
    return choice.line.empty() || !choice.file_in_named_folder.empty();
  });
  return choices;
}

/// A variable holds a command line, a CMake list, or one path. As for Autoconf's --with-blas, a bare name is a library.
LibraryLine line_in_variable(const LinkTrial& trial, const std::string& variable, const std::string& value) {
  Words words;
  if (contains(value, ";")) {
    for (const std::string_view element : split(value, ';'))
      if (!element.empty())
        words.emplace_back(element);
  } else if (file_state(trial.compiler.context.resolve(value)).kind == FileState::Kind::file) {
    words = {value};
  } else {
    words = split_words(value, {variable});
  }
  Words line;
  for (const Words& group : group_flags(words)) {
    const std::string& word = group.front();
    const bool is_bare_name = !word.starts_with('-') && !contains_any(word, {"/", "\\", "."});
    append(line, is_bare_name ? Words{"-l" + word} : group);
  }
  return parse_library_line(anchor_paths(line, trial.context.toolchain.folder));
}

} // namespace

LibraryDemands library_demands(const LinkTrial& trial, const Probe& probe) {
  if (!has_word(probe.named_by, "BLAS_LIBRARIES") && !has_word(probe.named_by, "LAPACK_LIBRARIES"))
    return {};
  const Environment& environment = trial.compiler.context.environment;
  const std::string size = environment.get("BLA_SIZEOF_INTEGER").value_or("");
  const std::string is_static = to_lower(environment.get("BLA_STATIC").value_or(""));
  return {is_one_of(is_static, {"1", "on", "yes", "true", "y"}), is_one_of(size, {"4", "8"}) ? size : ""};
}

std::optional<NamedLibrary> named_library(const LinkTrial& trial, const Probe& probe) {
  for (const std::string& variable : probe.named_by) {
    NamedLibrary named{variable, std::string(trim(trial.compiler.context.environment.get(variable).value_or("")))};
    const std::string vendor = to_lower(named.value);
    if (is_one_of(vendor, {"", "all", "auto", "1", "on", "yes", "true"}))
      continue;
    const auto is_meant = [&](const std::string& name) { return to_lower(name) == vendor; };
    for (const Candidate& candidate : probe.candidates)
      if (applies_to(candidate, trial.compiler) &&
          std::any_of(candidate.vendors.begin(), candidate.vendors.end(), is_meant))
        named.choices.push_back(choice_of(trial, candidate));
    named.choices = narrowed(in_order_of_trial(named.choices), library_demands(trial, probe));
    if (named.choices.empty())
      named.choices.push_back({.line = line_in_variable(trial, variable, named.value)});
    return named;
  }
  return std::nullopt;
}

std::vector<LibraryChoice> candidate_libraries(const LinkTrial& trial, const Probe& probe) {
  std::vector<LibraryChoice> choices;
  for (const Candidate& candidate : probe.candidates)
    if (applies_to(candidate, trial.compiler))
      choices.push_back(choice_of(trial, candidate));
  return narrowed(in_order_of_trial(choices), library_demands(trial, probe));
}

Words lookalike_libraries(const LinkTrial& trial, const Probe& probe) {
  return filter_flags(trial.flags.link, [&](const Words& group) {
    std::string name = path_text(to_path(group.back()).filename());
    if (starts_with_any(name, {"-l", "lib"}))
      name.erase(0, name.starts_with("-l") ? 2 : 3);
    const auto is_alike = [&](const Candidate& candidate) {
      if (candidate.libraries.empty())
        return false;
      const std::string& known = candidate.libraries.front();
      return name.starts_with(known.substr(0, known.find('_')));
    };
    return role_of(group) == FlagRole::library &&
           std::any_of(probe.candidates.begin(), probe.candidates.end(), is_alike);
  });
}

std::string folder_passed_over(const LinkTrial& trial, const LibraryLine& line, const std::string& file) {
  const std::string name = path_text(to_path(file).filename());
  if (has_word(concat(trial.flags.link, line.link_flags), file))
    return {};
  LinkTrial with_line = trial;
  append(with_line.flags.link, line.link_flags);
  for (const std::string& folder : with_line.named_folders())
    if (const std::string there = format_text("{}/{}", folder, name); file_state(there).kind == FileState::Kind::file)
      return is_same_file(there, file) ? "" : folder;

  std::string idle;
  for (const Words& group : group_flags(line.link_flags)) {
    if (find_option(group.front()).argument != Argument::library_folder)
      continue;
    idle = argument_of(group);
    for (const std::string& library : line.libraries)
      if (!library_file_in(idle, library).empty())
        return {};
  }
  return idle;
}

} // namespace buildprobe
