#include "frontends/cmake/intercept/recipe.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "base/record.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/named_places.hpp"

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

std::string placeholder_source(const TestProject& project) {
  const std::string suffix = project.language == Language::c ? ".c" : ".cxx";
  return placeholder::source + suffix;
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

std::map<std::string, Words> placeholder_values(const TestProject& project) {
  std::map<std::string, Words> values = {{placeholder::flags, project.flags},
                                         {placeholder::required_flags, project.required_flags},
                                         {placeholder::options, project.options},
                                         {placeholder::link_flags, project.link_flags}};
  for (std::size_t index = 0; index < project.libraries.size(); ++index)
    values["-l" + library_placeholder(index)] = {"-l" + project.libraries[index]};
  return values;
}

std::vector<Words> filled_commands(const Recipe& recipe, const TestProject& project) {
  const auto values = placeholder_values(project);
  std::vector<Words> commands(1);
  std::optional<std::set<std::string>> definitions;
  for (const auto& word : recipe.commands) {
    auto& command = commands.back();
    if (word == placeholder::first_definition) {
      definitions.emplace(project.definitions.begin(), project.definitions.end());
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

/// As `Target` spells a CMAKE_SYSTEM_NAME.
std::string os_of_system(const std::string& system) {
  if (system == "Darwin")
    return "macos";
  return system == "Generic" ? "none" : to_lower(system);
}

/// Removes the words that start the compiler from the front of the command.
Compiler take_compiler(Words& command, const Recipe& recipe, Language language, const WorkingContext& context) {
  auto program = std::find(command.begin(), command.end(), recipe.compiler);
  if (program == command.end())
    throw NotUnderstood("its commands do not use " + recipe.compiler);
  const auto arguments = std::find_if(program, command.end(), [](const std::string& word) {
    return starts_with_any(word, {"-", "@"}) || contains(word, placeholder::target);
  });
  // CC="ccache gcc" makes the launcher CMake's compiler.
  if (arguments - program > 1 && is_launcher(*program))
    ++program;
  const auto path = find_program(*program, context);
  if (!path)
    throw NotUnderstood(*program + " was not found");
  Compiler compiler;
  compiler.language = language;
  compiler.launcher.assign(command.begin(), program);
  compiler.program = concat({path_text(*path)}, Words(program + 1, arguments));
  compiler.id = compiler_id_for(recipe.compiler_id);
  compiler.target.os = os_of_system(recipe.system);
  compiler.context = context;
  command.erase(command.begin(), arguments);
  return compiler;
}

/// Whether a flag has a path that is not known to be one that the tools only read, as in `-Wl,-Map=/out/map`.
bool may_write_file(const Words& group) {
  if (!contains(group.back(), "/"))
    return false;
  const OptionMatch option = find_option(group.front());
  const auto is_library = [](const std::string& word) { return role_of({word}) == FlagRole::library; };
  if (option.tool == Tool::linker && option.argument == Argument::options) {
    const NamedPlaces places = link_places_of(group);
    const auto may_be_written = [&](const std::string& path) {
      return to_path(path).has_root_directory() && !is_library(path) && !contains(group.back(), "script=" + path);
    };
    const Words paths = concat(places.link_inputs, places.unexplained);
    return std::any_of(paths.begin(), paths.end(), may_be_written);
  }
  // The others that assign a path name something to read, such as specs or a plug-in.
  const bool assigns_input = assigns_file(group.front()) && !contains_any(group.front(), {"file=", "dir="});
  const bool is_known =
      option.dialect == DialectId::gnu && option.argument != Argument::unknown && option.argument != Argument::options;
  return !is_known && !is_library(group.front()) && !assigns_input && option.role != FlagRole::selects_toolchain &&
         !contains(group.front(), "-prefix-map=");
}

/// Our commands run in another folder than CMake's would, and are known by their words.
void require_plain_flags(const Words& flags, const WorkingContext& context) {
  const std::string line = join(flags, " ");
  for (const std::string_view name : std::initializer_list<std::string_view>{
           placeholder::source, build_folder_placeholder, "CMakeFiles/cmTC_", "buildprobe_library_", "--buildprobe-"})
    if (contains(line, name))
      throw NotUnderstood(format_text("its commands hold '{}'", name));
  if (has_argument(flags, Argument::response_file))
    throw NotUnderstood("its flags hold a response file");
  require_no_paths_from(context.absolute_folder(), flags);
  // An answer from a batch or the cache would not write it, and a guess would write it unasked.
  if (const Words writers = filter_flags(flags, may_write_file); !writers.empty())
    throw NotUnderstood(format_text("its flag '{}' may name a file to write", writers.front()));
}

void add_link(Check& check, Words command, const std::string& object, const Recipe& recipe) {
  const Compiler linker = take_compiler(command, recipe, check.compiler.language, check.compiler.context);
  if (!std::all_of(linker.launcher.begin(), linker.launcher.end(), is_launcher))
    throw NotUnderstood("its link has a launcher");
  const auto program = take_option(command, "-o", placeholder::target);
  std::erase_if(command, [](const auto& word) { return word.starts_with("-Wl,--out-implib,"); });
  const auto input = std::find(command.begin(), command.end(), object);
  if (program.empty() || input == command.end() || path_text(to_path(program).extension()) != program_suffix(recipe))
    throw NotUnderstood("its link command has an unknown form");
  check.last_stage = Stage::link;
  check.linker = linker;
  check.link.flags.assign(command.begin(), input);
  check.link.link_flags.assign(input + 1, command.end());
  require_plain_flags(concat(check.link.flags, check.link.link_flags), linker.context);
}

} // namespace

void require_no_paths_from(const std::string& folder, const Words& flags) {
  if (anchor_paths(flags, folder) != flags || contains_any(" " + join(flags, " "), {" ../", ",../", "=../"}))
    throw NotUnderstood("its flags hold a relative path");
}

std::string learning_code(const Call& call, const TestProject& project, const Request& request,
                          const fs::path& include) {
  Words arguments = {"SOURCE_FROM_CONTENT", placeholder_source(project), "\n", "NO_CACHE",
                     "OUTPUT_VARIABLE",     "_buildprobe_output"};
  if (compare_versions(request["CMAKE_VERSION"], "3.26") >= 0)
    arguments.emplace_back("NO_LOG");
  append(arguments, fixed_arguments(call, project.libraries.size()));
  append(arguments, {"COMPILE_DEFINITIONS", placeholder::first_definition, placeholder::last_definition,
                     placeholder::options, "CMAKE_FLAGS"});
  append(arguments, fixed_cache_entries(call));
  append(arguments, {std::string("-DCOMPILE_DEFINITIONS:STRING=") + placeholder::required_flags,
                     "-DCMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE=" + path_text(include)});

  std::string code = "block(SCOPE_FOR VARIABLES PROPAGATE _buildprobe_built _buildprobe_output)\n";
  code += format_text("set(CMAKE_{}_FLAGS {})\n", cmake_name(project.language), placeholder::flags);
  code += format_text("set(CMAKE_EXE_LINKER_FLAGS {})\n", placeholder::link_flags);
  if (call.runs())
    code += "set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)\n";
  code += "__try_compile(_buildprobe_built";
  for (const auto& argument : arguments)
    code += " " + quote_cmake(argument);
  return code + ")\nendblock()\n";
}

std::string recorder_command(const fs::path& exchange) {
  return quote_command({"/bin/sh", path_text(exchange / "record.sh")});
}

Recipe make_recipe(const TestProject& project, const Request& request, std::string_view recorded,
                   std::string_view output, const std::string& launcher, const std::string& build_folder) {
  const auto prefix = "CMAKE_" + cmake_name(project.language);
  Recipe recipe{request[prefix + "_COMPILER"], request[prefix + "_COMPILER_ID"], request["CMAKE_SYSTEM_NAME"]};
  if (!recorded.empty())
    for (const auto word : split(recorded, '\0'))
      recipe.commands.push_back(without_random_names(std::string(word), build_folder));
  recipe.transcript = without_random_names(replace_all(output, launcher + "  ", ""), build_folder);
  recipe.transcript = replace_all(recipe.transcript, launcher + " ", "");
  return recipe;
}

Recipe respelt(Recipe recipe, const Folders& folders, std::string (Folders::*respell)(std::string_view) const) {
  for (std::string* text : {&recipe.compiler, &recipe.transcript})
    *text = (folders.*respell)(*text);
  for (std::string& word : recipe.commands)
    word = (folders.*respell)(word);
  return recipe;
}

std::string encode_recipe(const Recipe& recipe) {
  return encode_record(
      concat({recipe.compiler, recipe.compiler_id, recipe.system, recipe.transcript}, recipe.commands));
}

std::optional<Recipe> decode_recipe(std::string_view bytes) {
  enum Field { compiler, compiler_id, system, transcript, first_word };
  const Words fields = decode_record(bytes).value_or(Words{});
  if (fields.size() < first_word)
    return std::nullopt;
  return Recipe{fields[compiler], fields[compiler_id], fields[system], Words(fields.begin() + first_word, fields.end()),
                fields[transcript]};
}

std::string program_suffix(const Recipe& recipe) {
  return has_word(recipe.commands, placeholder::target + std::string(".exe")) ? ".exe" : "";
}

Check make_check(const Recipe& recipe, const TestProject& project, const Folders& folders,
                 const WorkingContext& context) {
  auto commands = filled_commands(recipe, project);
  const bool archives = commands.size() > 1 && has_word(commands.back(), format_text("lib{}.a", placeholder::target));
  if ((commands.size() != 2 && !archives) || !has_word(recipe.commands, placeholder::flags))
    throw NotUnderstood("its build is not one compile and one link");

  auto& flags = commands[0];
  Check check{.compiler = take_compiler(flags, recipe, project.language, context),
              .kind = project.kind,
              .output_use = project.output_use};
  const auto object = take_option(flags, "-o", placeholder::source);
  if (object.empty() || take_option(flags, "-c", placeholder::source).empty())
    throw NotUnderstood("its compile command has an unknown form");
  if (!take_option(flags, "-MF", placeholder::source).empty() &&
      !take_option(flags, "-MT", placeholder::source).empty())
    std::erase(flags, "-MD");
  require_plain_flags(flags, context);
  for (const auto& flag : flags)
    if (find_option(flag).has(makes_no_object))
      throw NotUnderstood("of the flag " + flag);
  check.compile = {.flags = flags, .path = project.path};
  if (project.path.empty())
    check.compile.code = project.code;
  else
    check.file_content = project.code;
  check.link.keeps_output = project.keeps_program;
  if (!archives)
    add_link(check, commands[1], object, recipe);
  else if (project.keeps_program) // A static library holds the name of its object, so only CMake's own will do.
    check.output_use = OutputUse::always;
  if (folders.builds_apart())
    mark_if_movable(check, folders.build);
  return check;
}

bool has_exact_transcript(const Call& call, const TestProject& project) {
  Words words = concat(project.definitions, {project.name, "/" + call.source_path, "/" + call.binary_folder});
  for (const auto& [word, value] : placeholder_values(project))
    append(words, value);
  return quote_command(words) == join(words, " ");
}

std::string transcript_of_success(const Recipe& recipe, const Call& call, const TestProject& project,
                                  const std::string& compile_messages, const std::string& link_messages) {
  auto values = placeholder_values(project);
  const std::set definitions(project.definitions.begin(), project.definitions.end());
  values[placeholder::first_definition] = {definitions.begin(), definitions.end()};
  values[placeholder::last_definition] = {};
  const auto scratch = std::string(build_folder_placeholder) + "/CMakeFiles/CMakeScratch/TryCompile-000000";
  auto text = recipe.transcript;
  if (!call.source_path.empty())
    text = replace_all(text, scratch + "/" + placeholder_source(project), call.source_path);
  if (!call.binary_folder.empty())
    text = replace_all(text, scratch, call.binary_folder + "/CMakeFiles/CMakeTmp");
  text = replace_all(text, placeholder_source(project), project.name);
  for (const auto& [word, value] : values)
    text = replace_all(text, word, quote_command(value));
  std::size_t at = 0;
  for (const auto& messages : {compile_messages, link_messages})
    if (at = text.find(placeholder::messages, at); at != std::string::npos)
      text.replace(at, placeholder::messages.size(), messages);
  return replace_all(text, placeholder::messages, "");
}

} // namespace buildprobe::cmake
