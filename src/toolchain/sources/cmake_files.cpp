// A toolchain file is a program in CMake's language, and a preset may inherit and expand macros, so no parser of ours
// could read them all. CMake itself is run instead: on a project that builds nothing and writes its variables to a file
// (data/cmake-toolchain/), or with -N to list a preset. cmake_variables.cpp then turns the variables into flags.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "format/document.hpp"
#include "model/language.hpp"
#include "toolchain/sources/cmake_variables.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view reader_project = "data/cmake-toolchain/CMakeLists.txt";

/// CMake starts an error with "CMake Error at FILE:LINE (COMMAND):", and indents its text.
InputError cmake_refusal(const std::string& subject, const std::string& errors) {
  constexpr std::string_view lead = "CMake Error at ";
  Location where{subject};
  Words text;
  std::string_view first_error = errors;
  if (const std::size_t start = errors.find("CMake Error"); start != std::string::npos)
    first_error.remove_prefix(start);
  for (std::string_view line : split_lines(first_error)) {
    if (starts_with_any(line, {"Call Stack", "CMake Error", "CMake Warning", "-- "}) && !text.empty())
      break;
    if (line.starts_with(lead)) {
      line = line.substr(lead.size(), line.rfind(" (") - lead.size());
      if (line.ends_with(':'))
        line.remove_suffix(1);
      const std::size_t colon = line.rfind(':');
      const std::string file(line.substr(0, colon));
      if (!file.ends_with("CMakeLists.txt"))
        where = {file, static_cast<int>(parse_integer(line.substr(colon + 1)).value_or(0))};
    } else if (!trim(line).empty()) {
      text.emplace_back(trim(line));
    }
  }
  return {where, "CMake refuses it: " + join(text, " ")};
}

Outcome run_cmake_on(const std::string& subject, Command command, const WorkingContext& context,
                     CommandRunner& runner) {
  if (!find_program("cmake", {.environment = context.environment}))
    throw SystemError(format_text("cmake is needed to read {}, but it is not on PATH", subject));
  command.words.insert(command.words.begin(), "cmake");
  command.folder = to_path(context.folder);
  command.inherited = context.environment;
  command.environment["CLICOLOR_FORCE"] = std::nullopt;
  Outcome outcome = runner.run(command);
  if (outcome.end != Outcome::End::exited)
    throw SystemError(format_text("cmake did not finish reading {}. {}", subject, trim(outcome.errors)));
  if (outcome.code != 0)
    throw cmake_refusal(subject, outcome.errors);
  return outcome;
}

void read_assignments(const fs::path& file, CMakeVariables& variables) {
  const std::string text = read_file(file).value_or("");
  for (const std::string_view line : split_lines(text))
    if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
      variables[std::string(line.substr(0, equals))] = line.substr(equals + 1);
}

/// The fields of `request` that hold flags, by the environment variable that CMake reads them from.
std::map<std::string, Words*> flag_variables(ToolchainRequest& request) {
  std::map<std::string, Words*> fields{{"LDFLAGS", &request.ldflags}};
  for (const LanguageInfo& row : languages())
    fields[row.flags_variable] = &(request.*row.flags);
  return fields;
}

CMakeVariables evaluate_toolchain_file(const CMakeVariables& definitions, CommandRunner& runner,
                                       ToolchainRequest& request,
                                       const std::map<std::string, std::string>& environment) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "CMakeLists.txt", builtin_content(reader_project).value_or(""));
  const fs::path build = scratch.path() / "build";
  // Nothing is built, so any program will do for make.
  Command command{.words = {"-S", path_text(scratch.path()), "-B", path_text(build), "-G", "Unix Makefiles", "-Wno-dev",
                            "-DCMAKE_MAKE_PROGRAM=cmake", "-DCMAKE_BUILD_TYPE=" + request.build_type,
                            "-DBUILDPROBE_USER_FOLDER=" + request.context.absolute_folder()}};
  for (const auto& [name, value] : definitions)
    command.words.push_back(format_text("-D{}={}", name, value));
  command.environment.insert(environment.begin(), environment.end());
  for (const auto& [name, flags] : flag_variables(request))
    command.environment[name] = quote_command(*flags);
  run_cmake_on(request.toolchain_file, command, request.context, runner);

  CMakeVariables variables;
  read_assignments(build / "variables.txt", variables);
  read_assignments(build / "options.txt", variables);
  // The file may have changed the environment.
  for (const auto& [name, flags] : flag_variables(request))
    if (const std::string& value = variables["ENV_" + name]; value != quote_command(*flags))
      *flags = split_words(value, {request.toolchain_file});
  return variables;
}

} // namespace

CMakeVariables cmake_definitions(const Words& arguments) {
  CMakeVariables definitions;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    std::string argument = arguments[index];
    const bool has_next = index + 1 < arguments.size();
    if (argument == "-D" && has_next)
      argument += arguments[++index];
    else if (argument == "--toolchain" && has_next)
      argument += "=" + arguments[++index];
    const std::size_t equals = argument.find('=');
    if (argument.starts_with("--toolchain="))
      definitions["CMAKE_TOOLCHAIN_FILE"] = argument.substr(equals + 1);
    else if (argument.starts_with("-D") && equals != std::string::npos)
      definitions[argument.substr(2, argument.find_first_of(":=") - 2)] = argument.substr(equals + 1);
  }
  return definitions;
}

void read_cmake_definitions(CMakeVariables definitions, CommandRunner& runner, ToolchainRequest& request,
                            const std::map<std::string, std::string>& environment) {
  if (std::string& file = definitions["CMAKE_TOOLCHAIN_FILE"]; !file.empty()) {
    file = request.context.resolve(file);
    if (file_state(file).kind != FileState::Kind::file)
      throw InputError(Location{file}, "there is no such toolchain file");
    file = path_text(fs::absolute(to_path(file)).lexically_normal());
    request.toolchain_file = file;
    definitions = evaluate_toolchain_file(definitions, runner, request, environment);
  }
  apply_cmake_variables(definitions, runner, request);
}

void read_cmake_preset(const std::string& name, const CMakeVariables& overrides, CommandRunner& runner,
                       ToolchainRequest& request) {
  // With -N, CMake lists the preset's variables as NAME[:TYPE]="VALUE", expanded and inherited, and configures nothing.
  const Outcome listing =
      run_cmake_on("CMakePresets.json", {.words = {"--preset", name, "-N"}}, request.context, runner);
  CMakeVariables definitions = overrides;
  std::map<std::string, std::string> environment;
  auto* section = &definitions;
  for (const std::string_view line : split_lines(listing.output)) {
    const std::size_t equals = line.find("=\"");
    if (line.starts_with("Preset environment"))
      section = &environment;
    else if (line.starts_with("  ") && equals != std::string_view::npos && line.size() >= equals + 3)
      section->emplace(line.substr(2, line.find_first_of(":=") - 2), line.substr(equals + 2, line.size() - equals - 3));
  }
  auto settings = flag_variables(request);
  settings["CUDAHOSTCXX"] = &request.cuda_host;
  for (const LanguageInfo& row : languages())
    settings[row.compiler_variable] = &(request.*row.command);
  for (const auto& [variable, words] : settings)
    if (environment.contains(variable))
      *words = split_words(environment.at(variable), {"CMakePresets.json"});
  if (environment.contains("CUDAARCHS"))
    request.cuda_architectures = environment.at("CUDAARCHS");
  if (environment.contains("CMAKE_TOOLCHAIN_FILE"))
    definitions.emplace("CMAKE_TOOLCHAIN_FILE", environment.at("CMAKE_TOOLCHAIN_FILE"));
  read_cmake_definitions(definitions, runner, request, environment);
}

} // namespace buildprobe
