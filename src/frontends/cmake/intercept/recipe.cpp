#include "frontends/cmake/intercept/recipe.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
#include <set>

namespace buildprobe::cmake {
namespace {

namespace placeholder {
constexpr const char* flags = "--buildprobe-flags";
constexpr const char* required_flags = "--buildprobe-required-flags";
constexpr const char* options = "--buildprobe-options";
constexpr const char* link_flags = "--buildprobe-link-flags";
// CMake sorts definitions, so all others end up between these two.
constexpr const char* first_definition = "-DA0_BUILDPROBE";
constexpr const char* last_definition = "-Dzzzz_BUILDPROBE";
constexpr const char* source = "buildprobe_source";
constexpr const char* target = "cmTC_00000";
constexpr const char* end_of_command = "BUILDPROBE_END";
constexpr std::string_view messages = "BUILDPROBE_MESSAGES\n";
} // namespace placeholder

std::string placeholder_source(const Check& check) {
  return placeholder::source + std::string(check.language == Language::c ? ".c" : ".cxx");
}

/// Gives the random names of a test project fixed ones.
std::string without_random_names(std::string text, const std::string& build_folder) {
  for (const std::string_view name : {std::string_view(placeholder::target), std::string_view("TryCompile-000000")}) {
    const auto stem = name.substr(0, name.find('0'));
    for (auto at = text.find(stem); at != std::string::npos; at = text.find(stem, at + 1))
      text.replace(at, name.size(), name);
  }
  const std::string scratch = "/CMakeFiles/CMakeScratch";
  return replace_all(text, build_folder + scratch, std::string(build_folder_placeholder) + scratch);
}

std::map<std::string, Words> placeholder_values(const Check& check) {
  std::map<std::string, Words> values = {{placeholder::flags, check.flags},
                                         {placeholder::required_flags, check.required_flags},
                                         {placeholder::options, check.options},
                                         {placeholder::link_flags, check.link_flags}};
  for (std::size_t index = 0; index < check.libraries.size(); ++index)
    values["-l" + library_placeholder(index)] = {"-l" + check.libraries[index]};
  return values;
}

std::vector<Words> filled_commands(const Recipe& recipe, const Check& check) {
  const auto values = placeholder_values(check);
  std::vector<Words> commands(1);
  std::optional<std::set<std::string>> definitions;
  for (const auto& word : recipe.commands) {
    auto& command = commands.back();
    if (word == placeholder::first_definition) {
      definitions.emplace(check.definitions.begin(), check.definitions.end());
    } else if (definitions && word == placeholder::last_definition) {
      command.insert(command.end(), definitions->begin(), definitions->end());
      definitions.reset();
    } else if (definitions) {
      definitions->insert(word);
    } else if (word == placeholder::end_of_command) {
      commands.emplace_back();
    } else if (const auto value = values.find(word); value != values.end()) {
      append(command, value->second);
    } else {
      command.push_back(word);
    }
  }
  commands.pop_back();
  return commands;
}

/// Removes the option with the argument that mentions `part`, and returns that argument.
std::string take_option(Words& words, std::string_view option, std::string_view part) {
  const auto found = std::adjacent_find(words.begin(), words.end(), [&](const auto& first, const auto& second) {
    return first == option && contains(second, part);
  });
  if (found == words.end())
    return "";
  auto argument = *(found + 1);
  words.erase(found, found + 2);
  return argument;
}

bool is_compiler_cache(const std::string& program) {
  return is_one_of(path_text(to_path(program).filename()), {"ccache", "sccache", "distcc", "icecc", "buildcache"});
}

/// Removes the words that start the compiler from the front of the command.
Compiler take_compiler(Words& command, const Recipe& recipe, Language language) {
  auto program = std::find(command.begin(), command.end(), recipe.compiler);
  if (program == command.end())
    throw NotUnderstood("its commands do not use " + recipe.compiler);
  const auto arguments = std::find_if(program, command.end(), [](const std::string& word) {
    return starts_with_any(word, {"-", "@"}) || contains(word, placeholder::target);
  });
  // CC="ccache gcc" makes the launcher CMake's compiler.
  if (arguments - program > 1 && is_compiler_cache(*program))
    ++program;
  const auto path = find_program(*program);
  if (!path)
    throw NotUnderstood(*program + " was not found");
  Compiler compiler;
  compiler.language = language;
  compiler.launcher.assign(command.begin(), program);
  compiler.program = concat({path_text(*path)}, Words(program + 1, arguments));
  compiler.id = recipe.compiler_id == "GNU" ? "gcc" : recipe.compiler_id == "Clang" ? "clang" : "apple-clang";
  compiler.target.os = recipe.system == "Darwin"    ? "macos"
                       : recipe.system == "Generic" ? "none"
                                                    : to_lower(recipe.system);
  command.erase(command.begin(), arguments);
  return compiler;
}

/// Our commands run in another folder than CMake's would, and are known by their words.
void require_plain_flags(const Words& flags) {
  for (const auto& flag : flags)
    if (contains_any(flag, {placeholder::source, build_folder_placeholder, "CMakeFiles/cmTC_", "buildprobe_library_",
                            "--buildprobe-"}))
      throw NotUnderstood("its commands hold '" + flag + "'");
  if (std::any_of(flags.begin(), flags.end(), [](const std::string& flag) { return flag.starts_with('@'); }))
    throw NotUnderstood("its flags hold a response file");
  static const auto working_folder = path_text(fs::current_path());
  require_no_paths_from(working_folder, flags);
}

void add_link(Build& build, Words command, const std::string& object, const Recipe& recipe) {
  build.linker = take_compiler(command, recipe, build.compiler.language);
  if (!std::all_of(build.linker.launcher.begin(), build.linker.launcher.end(), is_compiler_cache))
    throw NotUnderstood("its link has a launcher");
  const auto program = take_option(command, "-o", placeholder::target);
  build.program_suffix = path_text(to_path(program).extension());
  std::erase_if(command, [](const auto& word) { return word.starts_with("-Wl,--out-implib,"); });
  const auto input = std::find(command.begin(), command.end(), object);
  if (program.empty() || input == command.end() || !is_one_of(build.program_suffix, {"", ".exe"}))
    throw NotUnderstood("its link command has an unknown form");
  build.link = LinkJob{.flags = Words(command.begin(), input), .link_flags = Words(input + 1, command.end())};
  require_plain_flags(concat(build.link->flags, build.link->link_flags));
}

} // namespace

void require_no_paths_from(const std::string& folder, const Words& flags) {
  if (anchor_paths(flags, folder) != flags || contains_any(" " + join(flags, " "), {" ../", ",../", "=../"}))
    throw NotUnderstood("its flags hold a relative path");
}

std::string Build::key() const {
  Hasher hasher;
  hasher.add("cmake answer").add(BUILDPROBE_VERSION).add(language_name(compiler.language));
  hasher.add_all(compiler.launcher).add_all(compiler.program);
  for (const auto& word : concat(compile.flags, {compile.path}))
    hasher.add(movable_folder.empty() ? word : replace_all(word + "/", movable_folder + "/", build_folder_placeholder));
  hasher.add(compile.path.empty() ? compile.code : source).add(std::to_string(static_cast<int>(form)));
  hasher.add(std::to_string(static_cast<int>(output_use)));
  if (link)
    hasher.add_all(linker.launcher)
        .add_all(link->flags)
        .add_all(link->link_flags)
        .add(link->keeps_output ? "kept" : "");
  return hasher.digest();
}

std::string learning_code(const Call& call, const Check& check, const Request& request, const fs::path& include) {
  Words arguments = {"SOURCE_FROM_CONTENT", placeholder_source(check), "\n", "NO_CACHE",
                     "OUTPUT_VARIABLE",     "_buildprobe_output"};
  if (compare_versions(request["CMAKE_VERSION"], "3.26") >= 0)
    arguments.emplace_back("NO_LOG");
  append(arguments, fixed_arguments(call, check.libraries.size()));
  append(arguments, {"COMPILE_DEFINITIONS", placeholder::first_definition, placeholder::last_definition,
                     placeholder::options, "CMAKE_FLAGS"});
  append(arguments, fixed_cache_entries(call));
  append(arguments, {std::string("-DCOMPILE_DEFINITIONS:STRING=") + placeholder::required_flags,
                     "-DCMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE=" + path_text(include)});

  std::string code = "block(SCOPE_FOR VARIABLES PROPAGATE _buildprobe_built _buildprobe_output)\n";
  code += "set(CMAKE_" + language_name(check.language) + "_FLAGS " + placeholder::flags + ")\n";
  code += std::string("set(CMAKE_EXE_LINKER_FLAGS ") + placeholder::link_flags + ")\n";
  if (call.runs())
    code += "set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)\n";
  code += "__try_compile(_buildprobe_built";
  for (const auto& argument : arguments)
    code += " " + quote_cmake(argument);
  return code + ")\nendblock()\n";
}

std::string recorder_command(const fs::path& session) {
  return quote_command({"/bin/sh", path_text(session / "record.sh")});
}

Recipe make_recipe(const Check& check, const Request& request, std::string_view recorded, std::string_view output,
                   const std::string& launcher, const std::string& build_folder) {
  const auto prefix = "CMAKE_" + language_name(check.language);
  Recipe recipe{request[prefix + "_COMPILER"], request[prefix + "_COMPILER_ID"], request["CMAKE_SYSTEM_NAME"]};
  for (const auto word : recorded.empty() ? std::vector<std::string_view>{} : split(recorded, '\0'))
    recipe.commands.push_back(without_random_names(std::string(word), build_folder));
  recipe.transcript = without_random_names(replace_all(output, launcher + "  ", ""), build_folder);
  recipe.transcript = replace_all(recipe.transcript, launcher + " ", "");
  return recipe;
}

std::string encode_recipe(const Recipe& recipe) {
  return join(concat({recipe.compiler, recipe.compiler_id, recipe.system, recipe.transcript}, recipe.commands),
              std::string(1, '\0'));
}

std::optional<Recipe> decode_recipe(std::string_view bytes) {
  const auto parts = split(bytes, '\0');
  if (parts.size() < 4)
    return std::nullopt;
  return Recipe{std::string(parts[0]), std::string(parts[1]), std::string(parts[2]),
                Words(parts.begin() + 4, parts.end()), std::string(parts[3])};
}

Build make_build(const Recipe& recipe, const Check& check) {
  auto commands = filled_commands(recipe, check);
  const bool archives = commands.size() > 1 &&
                        std::any_of(commands.back().begin(), commands.back().end(),
                                    [](auto& word) { return word == "lib" + std::string(placeholder::target) + ".a"; });
  if ((commands.size() != 2 && !archives) || !has_word(recipe.commands, placeholder::flags))
    throw NotUnderstood("its build is not one compile and one link");

  Build build;
  auto& flags = commands[0];
  build.compiler = take_compiler(flags, recipe, check.language);
  const auto object = take_option(flags, "-o", placeholder::source);
  if (object.empty() || take_option(flags, "-c", placeholder::source).empty())
    throw NotUnderstood("its compile command has an unknown form");
  if (!take_option(flags, "-MF", placeholder::source).empty() &&
      !take_option(flags, "-MT", placeholder::source).empty())
    std::erase(flags, "-MD");
  require_plain_flags(flags);
  // With these the compiler makes no object, or makes it otherwise than for the name that CMake chose.
  for (const auto& flag : flags)
    if (is_one_of(flag, {"-E", "-S", "-M", "-MM", "-c", "-fsyntax-only", "-###", "--version", "--help"}) ||
        starts_with_any(flag, {"-o", "-x", "-print-", "-dump"}))
      throw NotUnderstood("of the flag " + flag);
  build.compile = {.flags = flags, .code = check.path.empty() ? check.code : "", .path = check.path};
  build.output_use = check.output_use;
  build.form = check.form;
  build.source = check.path.empty() ? "" : check.code;
  if (!archives) {
    add_link(build, commands[1], object, recipe);
    build.link->keeps_output = check.keeps_program;
  }
  return build;
}

bool has_exact_transcript(const Call& call, const Check& check) {
  Words words = concat(check.definitions, {check.name, "/" + call.source_path, "/" + call.binary_folder});
  for (const auto& [word, value] : placeholder_values(check))
    append(words, value);
  return quote_command(words) == join(words, " ");
}

std::string transcript_of_success(const Recipe& recipe, const Call& call, const Check& check,
                                  const std::string& compile_messages, const std::string& link_messages) {
  auto values = placeholder_values(check);
  const std::set definitions(check.definitions.begin(), check.definitions.end());
  values[placeholder::first_definition] = {definitions.begin(), definitions.end()};
  values[placeholder::last_definition] = {};
  const auto scratch = std::string(build_folder_placeholder) + "/CMakeFiles/CMakeScratch/TryCompile-000000";
  auto text = recipe.transcript;
  if (!call.source_path.empty())
    text = replace_all(text, scratch + "/" + placeholder_source(check), call.source_path);
  if (!call.binary_folder.empty())
    text = replace_all(text, scratch, call.binary_folder + "/CMakeFiles/CMakeTmp");
  text = replace_all(text, placeholder_source(check), check.name);
  for (const auto& [word, value] : values)
    text = replace_all(text, word, quote_command(value));
  std::size_t at = 0;
  for (const auto& messages : {compile_messages, link_messages})
    if (at = text.find(placeholder::messages, at); at != std::string::npos)
      text.replace(at, placeholder::messages.size(), messages);
  return replace_all(text, placeholder::messages, "");
}

} // namespace buildprobe::cmake
