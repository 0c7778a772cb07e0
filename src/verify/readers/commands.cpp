// A compile may stand behind anything: `cd DIR &&`, assignments, ccache, libtool, depcomp, `cmake -E __run_co_compile`.
// So no wrapper is looked for. The command starts at its first word that is a compiler, and is a compile if it names a
// source after that.
#include "verify/readers/commands.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/wording.hpp"
#include "format/json_reader.hpp"
#include "model/language.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "verify/readers/readers.hpp"

#include <algorithm>

namespace buildprobe::verify {
namespace {

/// What stands for a command in backquotes. Automake finds each source with `test -f 'x.c' || echo '../src/'`x.c.
std::string backquoted_value(std::string_view command) {
  constexpr std::string_view otherwise = "|| echo ";
  const std::size_t found = command.find(otherwise);
  if (command.starts_with("test -f ") && found != std::string_view::npos)
    return std::string(command.substr(found + otherwise.size()));
  return "";
}

bool is_assembly_source(std::string_view word) {
  const std::string name = to_lower(word);
  return !name.starts_with('-') && (name.ends_with(".s") || name.ends_with(".asm") || name.ends_with(".sx"));
}

std::optional<Language> language_of_operand(const std::string& word) {
  const std::optional<Language> language = language_of_file(word);
  if (word.starts_with('-') || !language || !is_standalone(*language))
    return std::nullopt;
  return language;
}

bool names_compiler(const std::string& word, const std::map<Language, Words>& compilers) {
  for (const auto& [language, command] : compilers) {
    const auto program = std::find_if_not(command.begin(), command.end(), is_launcher);
    if (program != command.end() && *program == word)
      return true;
  }
  std::string name = to_lower(std::string_view(word).substr(word.find_last_of("/\\") + 1));
  if (word.starts_with('-') || contains(word, "="))
    return false;
  name = replace_all(name, ".exe", "");
  // As in aarch64-linux-gnu-gcc-12.2: only a version may follow the driver's name.
  name.erase(name.find_last_not_of("-.0123456789") + 1);
  name = replace_all(replace_all(replace_all(name, "-posix", ""), "-win", ""), "flang-new", "flang");
  return is_one_of(name.substr(name.rfind('-') + 1),
                   {"cc", "c++", "gcc", "g++", "clang", "clang++", "cl", "icx", "icpx", "icc", "icpc", "mpicc",
                    "mpicxx", "mpic++", "gfortran", "flang", "mpifort", "mpif90", "mpif77"});
}

/// Libtool's x.lo is a text that describes .libs/x.o and x.o.
std::string real_object(const std::string& object) {
  if (!object.ends_with(".lo"))
    return object;
  const fs::path plain = to_path(object).replace_extension(".o");
  const std::string shared = path_text(plain.parent_path() / ".libs" / plain.filename());
  return is_file(shared) ? shared : path_text(plain);
}

/// A link, or the making of a static library, by any tool.
void add_link(const Words& command, const std::string& folder, Compiles& compiles) {
  const Words words = expand_response_files(command, folder);
  const auto has_suffix = [](const std::string& word, std::initializer_list<std::string_view> suffixes) {
    return !word.starts_with('-') && is_one_of(path_text(to_path(word).extension()), suffixes);
  };
  const bool archives = std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return word == "ar" || word.ends_with("/ar") || word.ends_with("-ar") || contains(word, "-ar-");
  });
  std::string output;
  Words inputs, folders, libraries;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (word == "-o" && index + 1 < words.size())
      output = words[++index];
    else if (archives && output.empty() && has_suffix(word, {".a"}))
      output = word;
    else if (has_suffix(word, {".o", ".obj", ".lo", ".a", ".la"}))
      inputs.push_back(real_object(path_from(folder, word)));
    else if (word.starts_with("-L"))
      folders.push_back(path_from(folder, word.substr(2)));
    else if (word.starts_with("-l"))
      libraries.push_back(word.substr(2));
  }
  if (output.empty() || inputs.empty() || has_word(words, "-c"))
    return;
  for (const std::string& place : folders)
    for (const std::string& library : libraries)
      inputs.push_back(format_text("{}/lib{}.a", place, library));
  append(compiles.links[path_from(folder, output)], inputs);
}

void add_compile(const Words& words, const std::string& folder, const std::map<Language, Words>& compilers,
                 Compiles& compiles) {
  const auto start = std::find_if(words.begin(), words.end(),
                                  [&](const std::string& word) { return names_compiler(word, compilers); });
  if (const auto assembly = std::find_if(words.begin(), words.end(), is_assembly_source);
      assembly != words.end() && has_word(words, "-o") && !has_word(words, "-S")) {
    compiles.assembly_sources.push_back(path_from(folder, *assembly));
    return;
  }
  if (start == words.end())
    return;
  const Words command = expand_response_files({start, words.end()}, folder);
  CompileUnit unit{.folder = folder};
  Words sources;
  bool links = true;
  for (std::size_t index = 0; index < command.size(); ++index) {
    const std::string& word = command[index];
    const bool has_next = index + 1 < command.size();
    if (is_one_of(word, {"-E", "-M", "-MM", "-fsyntax-only", "--mode=link"}) || word.ends_with("-header"))
      return;
    if (word == "-o" && has_next) {
      unit.object = command[++index];
    } else if (starts_with_any(word, {"/Fo", "-Fo"})) {
      unit.object = word.substr(std::string_view("/Fo").size());
    } else if (is_one_of(word, {"-MF", "-MT", "-MQ"})) {
      ++index;
    } else if (word == "-c" || word == "/c") {
      links = false;
    } else if (index > 0 && language_of_operand(word) && command[index - 1] != "-include") {
      sources.push_back(word);
    } else {
      unit.command.push_back(word);
    }
    if (word.starts_with("-DCMAKE_INTDIR="))
      unit.configuration = replace_all(word.substr(word.find('=') + 1), "\"", "");
  }
  for (const std::string& source : sources) {
    CompileUnit& added = compiles.units.emplace_back(unit);
    added.source = path_from(folder, source);
    added.language = language_of_operand(source).value_or(Language::c);
    if (unit.object.empty())
      added.object = path_text(to_path(source).filename().replace_extension(".o"));
    added.object = links ? "" : real_object(path_from(folder, added.object));
  }
}

} // namespace

std::vector<Words> simple_commands(std::string_view script) {
  std::vector<Words> commands;
  std::string command;
  const auto finish = [&] {
    try {
      if (Words words = split_words(command); !words.empty())
        commands.push_back(std::move(words));
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): a message with an odd quote in it is no command.
    }
    command.clear();
  };
  char open_quote = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char letter = script[at];
    if (letter == '\\' && open_quote != '\'') {
      command += script.substr(at++, 2);
    } else if (letter == '`' && open_quote != '\'') {
      const std::size_t end = std::min(script.find('`', at + 1), script.size());
      command += backquoted_value(script.substr(at + 1, end - at - 1));
      at = end;
    } else if (open_quote == 0 && contains(";&|()\n", {&letter, 1})) {
      finish();
    } else {
      if (letter == open_quote)
        open_quote = 0;
      else if (open_quote == 0 && (letter == '"' || letter == '\''))
        open_quote = letter;
      command += letter;
    }
  }
  finish();
  return commands;
}

void add_compiles(std::string_view script, const std::string& folder, const std::map<Language, Words>& compilers,
                  Compiles& compiles) {
  std::string current = folder;
  for (const Words& words : simple_commands(script)) {
    if (words.front() == "cd")
      current = path_from(current, words.back());
    else if (!is_one_of(words.front(), {"echo", "printf", ":"}) && !has_word(words, "cmake_echo_color")) {
      add_compile(words, current, compilers, compiles);
      add_link(words, current, compiles);
    }
  }
}

void add_database(const Json& entries, const std::map<Language, Words>& compilers, Compiles& compiles) {
  for (const Json& entry : entries.array()) {
    Words arguments;
    for (const Json& argument : entry["arguments"].array())
      arguments.push_back(argument.text());
    const std::string script = arguments.empty() ? entry["command"].text() : quote_command(arguments);
    add_compiles(script, entry["directory"].text(), compilers, compiles);
  }
}

/// Ninja's `compdb` tool reads the build file alone, and neither regenerates it nor opens a log.
void add_ninja_file(const ConfiguredBuild& build, const std::string& ninja, const std::string& file,
                    CommandRunner& runner, Compiles& compiles) {
  std::string database;
  const Outcome outcome = runner.run({.words = {is_file(ninja) ? ninja : "ninja", "-f", file, "-t", "compdb", "-x"},
                                      .folder = to_path(build.folder),
                                      .on_output = [&](std::string_view text) { database += text; }});
  if (outcome.succeeded())
    add_database(read_json(database, build.folder + "/" + file), build.compilers, compiles);
  else
    compiles.obstacle = "`ninja -t compdb` failed: " + std::string(trim(excerpt(outcome.errors, 1)));
}

} // namespace buildprobe::verify
