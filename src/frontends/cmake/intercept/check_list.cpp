#include "frontends/cmake/intercept/check_list.hpp"

#include "base/quote.hpp"

#include <algorithm>
#include <array>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view list_heading = "buildprobe checks 1";
constexpr const char* users_flags = "%flags%";
constexpr const char* users_lenient_flags = "%flags-without-errors%";

constexpr std::array<std::pair<std::string_view, Words Check::*>, 6> word_fields = {
    {{"flags", &Check::flags},
     {"required-flags", &Check::required_flags},
     {"definitions", &Check::definitions},
     {"options", &Check::options},
     {"link-flags", &Check::link_flags},
     {"libraries", &Check::libraries}}};
constexpr std::array<std::pair<std::string_view, std::string Check::*>, 3> text_fields = {
    {{"setting", &Check::setting}, {"path", &Check::path}, {"code", &Check::code}}};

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

void respell_paths(Check& check, const Folders& folders, std::string (Folders::*respell)(std::string_view) const) {
  check.path = (folders.*respell)(check.path);
  for (const auto& [name, field] : word_fields)
    for (auto& word : check.*field)
      word = (folders.*respell)(word);
}

std::string field_line(std::string_view name, std::string_view value) {
  const auto escaped = replace_all(replace_all(replace_all(value, "\\", "\\\\"), "\n", "\\n"), "\r", "\\r");
  return value.empty() ? "" : std::string(name) + " " + escaped + "\n";
}

std::string unescaped(std::string_view text) {
  std::string value;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '\\' && at + 1 < text.size();
    at += escaped ? 1 : 0;
    value += escaped && text[at] == 'n' ? '\n' : escaped && text[at] == 'r' ? '\r' : text[at];
  }
  return value;
}

void read_traits(Check& check, const Words& traits, const Location& where) {
  for (const auto& trait : traits)
    if (trait == "c++")
      check.language = Language::cxx;
    else if (trait == "reads-messages")
      check.output_use = OutputUse::on_success;
    else if (trait == "reads-output")
      check.output_use = OutputUse::always;
    else if (trait == "keeps-program")
      check.keeps_program = true;
    else if (trait == "calls-function")
      check.form = CheckForm::function;
    else if (trait == "measures-size")
      check.form = CheckForm::type_size;
    else
      throw InputError(where, "unknown trait '" + trait + "'");
}

/// The value is the file's name, a line break, and its content.
void read_generated_file(Check& check, const std::string& value, const Location& where) {
  const auto name = value.substr(0, value.find('\n'));
  if (!is_generated_name(name))
    throw InputError(where, "'" + name + "' is not a path within the build folder");
  check.generated[name] = value.substr(std::min(name.size() + 1, value.size()));
}

void read_field(Check& check, std::string_view name, const std::string& value, const Location& where) {
  if (name == "traits")
    return read_traits(check, split_words(value, where), where);
  if (name == "generated")
    return read_generated_file(check, value, where);
  for (const auto& [known, field] : word_fields)
    if (name == known) {
      check.*field = split_words(value, where);
      return;
    }
  for (const auto& [known, field] : text_fields)
    if (name == known) {
      check.*field = value;
      return;
    }
  throw InputError(where, "unknown field '" + std::string(name) + "'");
}

} // namespace

Check generalised(Check check, const Surroundings& surroundings) {
  if (check.name.starts_with("CheckSymbolExists."))
    replace_run(check.flags, lenient(surroundings.flags), {users_lenient_flags});
  else
    replace_run(check.flags, surroundings.flags, {users_flags});
  replace_run(check.link_flags, surroundings.link_flags, {users_flags});
  respell_paths(check, surroundings.folders, &Folders::portable);
  return check;
}

Check localised(Check check, const Surroundings& surroundings) {
  respell_paths(check, surroundings.folders, &Folders::local);
  replace_run(check.flags, {users_lenient_flags}, lenient(surroundings.flags));
  replace_run(check.flags, {users_flags}, surroundings.flags);
  replace_run(check.link_flags, {users_flags}, surroundings.link_flags);
  return check;
}

std::string format_check_list(const std::vector<Check>& checks) {
  std::string text = std::string(list_heading) + "\n";
  for (const auto& check : checks) {
    Words traits;
    for (const auto& [applies, trait] : {std::pair(check.language == Language::cxx, "c++"),
                                         std::pair(check.output_use == OutputUse::on_success, "reads-messages"),
                                         std::pair(check.output_use == OutputUse::always, "reads-output"),
                                         std::pair(check.keeps_program, "keeps-program"),
                                         std::pair(check.form == CheckForm::function, "calls-function"),
                                         std::pair(check.form == CheckForm::type_size, "measures-size")})
      if (applies)
        traits.emplace_back(trait);
    text += "\n" + field_line("check", check.name) + field_line("traits", join(traits, " "));
    for (const auto& [name, field] : word_fields)
      text += field_line(name, quote_command(check.*field));
    for (const auto& [name, field] : text_fields)
      text += field_line(name, check.*field);
    for (const auto& [name, content] : check.generated)
      text += field_line("generated", join({name, content}, "\n"));
  }
  return valid_utf8(text);
}

std::vector<Check> parse_check_list(std::string_view text, const std::string& file) {
  const auto lines = split_lines(text);
  if (lines.empty() || trim(lines.front()) != list_heading)
    throw InputError({file, 1}, "not a list of checks: it does not start with '" + std::string(list_heading) + "'");
  std::vector<Check> checks;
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
