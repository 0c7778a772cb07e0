#include "frontends/cmake/intercept/check_list.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"

#include <algorithm>
#include <array>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view list_heading = "buildprobe checks 1";
constexpr const char* users_flags = "%flags%";
constexpr const char* users_lenient_flags = "%flags-without-errors%";

constexpr std::array<std::pair<std::string_view, Words TestProject::*>, 6> word_fields = {
    {{"flags", &TestProject::flags},
     {"required-flags", &TestProject::required_flags},
     {"definitions", &TestProject::definitions},
     {"options", &TestProject::options},
     {"link-flags", &TestProject::link_flags},
     {"libraries", &TestProject::libraries}}};
constexpr std::array<std::pair<std::string_view, std::string TestProject::*>, 3> text_fields = {
    {{"setting", &TestProject::setting}, {"path", &TestProject::path}, {"code", &TestProject::code}}};

/// As check_symbol_exists filters them.
Words lenient(Words flags) {
  std::erase_if(flags, [](const std::string& flag) {
    return flag == "-Werror" || flag.starts_with("-Werror=") || flag == "-pedantic-errors";
  });
  return flags;
}

void replace_run(Words& words, const Words& run, const Words& replacement) {
  const auto start = std::search(words.begin(), words.end(), run.begin(), run.end());
  if (start != words.end() || run.empty())
    words.insert(words.erase(start, start + std::ssize(run)), replacement.begin(), replacement.end());
}

void respell_paths(TestProject& project, const Folders& folders,
                   std::string (Folders::*respell)(std::string_view) const) {
  project.path = (folders.*respell)(project.path);
  for (const auto& [name, field] : word_fields)
    for (auto& word : project.*field)
      word = (folders.*respell)(word);
}

std::string field_line(std::string_view name, std::string_view value) {
  const auto escaped = replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\n", "\\n"), "\r", "\\r");
  return value.empty() ? "" : format_text("{} {}\n", name, escaped);
}

std::string unescaped(std::string_view text) {
  std::string value;
  for (std::size_t at = text.find('\\'); at != std::string::npos && at + 1 < text.size(); at = text.find('\\')) {
    value += text.substr(0, at);
    switch (const char letter = text[at + 1]) {
    case 'n': value += '\n'; break;
    case 'r': value += '\r'; break;
    default: value += letter;
    }
    text.remove_prefix(at + 2);
  }
  return value.append(text);
}

void read_traits(TestProject& project, const Words& traits, const Location& where) {
  for (const auto& trait : traits)
    if (trait == "c++")
      project.language = Language::cxx;
    else if (trait == "reads-messages")
      project.output_use = OutputUse::on_success;
    else if (trait == "reads-output")
      project.output_use = OutputUse::always;
    else if (trait == "keeps-program")
      project.keeps_program = true;
    else if (trait == "calls-function")
      project.kind = CheckKind::function;
    else if (trait == "measures-size")
      project.kind = CheckKind::type_size;
    else
      throw InputError(where, "unknown trait '" + trait + "'");
}

/// The value is the file's name, a line break, and its content.
void read_generated_file(TestProject& project, const std::string& value, const Location& where) {
  const auto name = value.substr(0, value.find('\n'));
  if (!is_generated_name(name))
    throw InputError(where, "'" + name + "' is not a path within the build folder");
  project.generated[name] = value.substr(std::min(name.size() + 1, value.size()));
}

void read_field(TestProject& project, std::string_view name, const std::string& value, const Location& where) {
  if (name == "traits")
    return read_traits(project, split_words(value, where), where);
  if (name == "generated")
    return read_generated_file(project, value, where);
  for (const auto& [known, field] : word_fields)
    if (name == known) {
      project.*field = split_words(value, where);
      return;
    }
  for (const auto& [known, field] : text_fields)
    if (name == known) {
      project.*field = value;
      return;
    }
  throw InputError(where, "unknown field '" + std::string(name) + "'");
}

} // namespace

TestProject generalised(TestProject project, const UserInputs& user) {
  if (project.name.starts_with("CheckSymbolExists."))
    replace_run(project.flags, lenient(user.flags), {users_lenient_flags});
  else
    replace_run(project.flags, user.flags, {users_flags});
  replace_run(project.link_flags, user.link_flags, {users_flags});
  respell_paths(project, user.folders, &Folders::portable);
  return project;
}

TestProject localised(TestProject project, const UserInputs& user) {
  respell_paths(project, user.folders, &Folders::local);
  replace_run(project.flags, {users_lenient_flags}, lenient(user.flags));
  replace_run(project.flags, {users_flags}, user.flags);
  replace_run(project.link_flags, {users_flags}, user.link_flags);
  return project;
}

std::string format_check_list(const std::vector<TestProject>& checks) {
  std::string text = std::string(list_heading) + "\n";
  for (const auto& project : checks) {
    Words traits;
    for (const auto& [applies, trait] : {std::pair(project.language == Language::cxx, "c++"),
                                         std::pair(project.output_use == OutputUse::on_success, "reads-messages"),
                                         std::pair(project.output_use == OutputUse::always, "reads-output"),
                                         std::pair(project.keeps_program, "keeps-program"),
                                         std::pair(project.kind == CheckKind::function, "calls-function"),
                                         std::pair(project.kind == CheckKind::type_size, "measures-size")})
      if (applies)
        traits.emplace_back(trait);
    text += "\n" + field_line("check", project.name) + field_line("traits", join(traits, " "));
    for (const auto& [name, field] : word_fields)
      text += field_line(name, quote_command(project.*field));
    for (const auto& [name, field] : text_fields)
      text += field_line(name, project.*field);
    for (const auto& [name, content] : project.generated)
      text += field_line("generated", join({name, content}, "\n"));
  }
  return valid_utf8(text);
}

std::vector<TestProject> parse_check_list(std::string_view text, const std::string& file) {
  const auto lines = split_lines(text);
  if (lines.empty() || trim(lines.front()) != list_heading)
    throw InputError({file, 1}, "not a list of checks: it does not start with '" + std::string(list_heading) + "'");
  std::vector<TestProject> checks;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const auto line = lines[index];
    if (trim(line).empty() || line.starts_with('#'))
      continue;
    const Location where{file, static_cast<int>(index) + 1};
    const auto name = line.substr(0, line.find(' '));
    const auto value = unescaped(line.substr(std::min(name.size() + 1, line.size())));
    if (name == "check" && !value.empty())
      checks.push_back({.name = value});
    else if (name == "check" || checks.empty())
      throw InputError(where, "expected 'check NAME'");
    else
      read_field(checks.back(), name, value, where);
  }
  return checks;
}

} // namespace buildprobe::cmake
