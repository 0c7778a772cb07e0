// Toolchain files and presets are read by CMake itself, since they are programs in its language.
#include "base/builtin_files.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "toolchain/sources/cmake_variables.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view reader_project = "data/cmake-toolchain/CMakeLists.txt";

/// CMake starts an error with "CMake Error at FILE:LINE (COMMAND):", and indents its text.
InputError cmake_refusal(const std::string& subject, const std::string& errors) {
  constexpr std::string_view lead = "CMake Error at ";
  Location where{subject};
  Words text;
  const std::size_t start = errors.find("CMake Error");
  for (std::string_view line : split_lines(std::string_view(errors).substr(start == std::string::npos ? 0 : start))) {
    if (starts_with_any(line, {"Call Stack", "CMake Error", "CMake Warning", "-- "}) && !text.empty())
      break;
    if (line.starts_with(lead)) {
      line = line.substr(lead.size(), line.rfind(" (") - lead.size());
      line.remove_suffix(line.ends_with(':') ? 1 : 0);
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

Outcome run_cmake_on(const std::string& subject, Command command, CommandRunner& runner) {
  if (!find_program("cmake"))
    throw SystemError("cmake is needed to read " + subject + ", but it is not on PATH");
  command.words.insert(command.words.begin(), "cmake");
  command.environment["CLICOLOR_FORCE"] = std::nullopt;
  Outcome outcome = runner.run(command);
  if (outcome.end != Outcome::End::exited)
    throw SystemError("cmake did not finish reading " + subject + ". " + std::string(trim(outcome.errors)));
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

std::map<std::string, Words*> flag_variables(ToolchainRequest& request) {
  return {{"CFLAGS", &request.cflags},
          {"CXXFLAGS", &request.cxxflags},
          {"CUDAFLAGS", &request.cudaflags},
          {"LDFLAGS", &request.ldflags}};
}

CMakeVariables evaluate_toolchain_file(const CMakeVariables& definitions, CommandRunner& runner,
                                       ToolchainRequest& request,
                                       const std::map<std::string, std::string>& environment) {
  const ScratchFolder scratch;
  for (const BuiltinFile& file : builtin_files())
    if (file.path == reader_project)
      write_file(scratch.path() / "CMakeLists.txt", file.content);
  const fs::path build = scratch.path() / "build";
  // Nothing is built, so any program will do for make.
  Command command{.words = {"-S", path_text(scratch.path()), "-B", path_text(build), "-G", "Unix Makefiles", "-Wno-dev",
                            "-DCMAKE_MAKE_PROGRAM=cmake", "-DCMAKE_BUILD_TYPE=" + request.build_type,
                            "-DBUILDPROBE_USER_FOLDER=" + path_text(fs::current_path())}};
  for (const auto& [name, value] : definitions)
    command.words.push_back(join({"-D" + name, value}, "="));
  command.environment.insert(environment.begin(), environment.end());
  for (const auto& [name, flags] : flag_variables(request))
    command.environment[name] = quote_command(*flags);
  run_cmake_on(request.toolchain_file, command, runner);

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
    if (is_one_of(argument, {"-D", "--toolchain"}) && index + 1 < arguments.size())
      argument += (argument == "-D" ? "" : "=") + arguments[++index];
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
  const Outcome listing = run_cmake_on("CMakePresets.json", {.words = {"--preset", name, "-N"}}, runner);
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
  settings.insert(
      {{"CC", &request.cc}, {"CXX", &request.cxx}, {"CUDACXX", &request.cuda}, {"CUDAHOSTCXX", &request.cuda_host}});
  for (const auto& [variable, words] : settings)
    if (environment.contains(variable))
      *words = split_words(environment.at(variable), {"CMakePresets.json"});
  if (environment.contains("CMAKE_TOOLCHAIN_FILE"))
    definitions.emplace("CMAKE_TOOLCHAIN_FILE", environment.at("CMAKE_TOOLCHAIN_FILE"));
  read_cmake_definitions(definitions, runner, request, environment);
}

} // namespace buildprobe
