#include "frontends/cmake/intercept/replies.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"

namespace buildprobe::cmake {
namespace {

/// The time that CMake takes to read one argument grows with the square of its length.
constexpr std::size_t longest_argument = 512;

/// Sets a variable to a text of any length.
std::string long_text_code(const std::string& variable, std::string_view text) {
  std::string code = format_text("string(CONCAT {}", variable);
  for (std::size_t at = 0; at < text.size(); at += longest_argument)
    code.append("\n").append(quote_cmake(text.substr(at, longest_argument)));
  return code + ")\n";
}

std::string command_code(std::string_view start, const Words& arguments, std::string_view end = "") {
  std::string preparation;
  std::string code(start);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].size() <= longest_argument) {
      code += " " + quote_cmake(arguments[index]);
      continue;
    }
    const std::string variable = format_text("_buildprobe_long_{}", index);
    preparation += long_text_code(variable, arguments[index]);
    code += format_text(" \"${{{}}}\"", variable);
  }
  return format_text("{}{} {})\n", preparation, code, end);
}

std::string variable_code(const std::string& name, const std::string& value) {
  return name.empty() ? "" : command_code("set(", {name, value}, "PARENT_SCOPE");
}

std::string verdict_code(const Call& call, const Request& request, const std::string& name, const std::string& value,
                         const std::string& help) {
  if (!call.cached)
    return variable_code(name, value);
  const auto code = command_code("set(", {name, value, "CACHE", "INTERNAL", help});
  // Under the old policy, a new cache entry removes the normal variable of its name.
  return contains(request["policies"], "CMP0126=NEW") ? code : code + command_code("unset(", {name}, "PARENT_SCOPE");
}

} // namespace

std::string passing_on_code() { return "_buildprobe_pass_on()"; }

std::string abandoning_code() { return "_buildprobe_abandon()"; }

std::string reporting_code(const std::string& code, const Words& variables) {
  std::string fields;
  for (const auto& name : variables)
    fields += "${_buildprobe_separator}" + name + "=${" + name + "}";
  return code + "\n_buildprobe_report(\"" + fields + "\")\n";
}

std::string as_caller_code(const std::string& code) {
  return command_code("_buildprobe_as_caller(", {code}) + "cmake_language(EVAL CODE \"${_buildprobe_code}\")\n";
}

std::string listing_environment_code(const fs::path& file) {
  return command_code("execute_process(COMMAND /usr/bin/env -0 ERROR_QUIET OUTPUT_FILE", {path_text(file)},
                      "COMMAND_ECHO NONE RESULT_VARIABLE _buildprobe_status");
}

std::string own_build_code(const Call& call, const std::optional<fs::path>& copy) {
  auto arguments = concat({call.result_variable}, call.build_arguments);
  append(arguments, {"NO_CACHE", "OUTPUT_VARIABLE", "_buildprobe_output"});
  if (copy)
    append(arguments, {"COPY_FILE", path_text(*copy), "COPY_FILE_ERROR", "_buildprobe_copy_error"});
  std::string code = "block(SCOPE_FOR VARIABLES PROPAGATE _buildprobe_built _buildprobe_output)\n";
  if (call.runs())
    code += "set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)\n";
  code += command_code("__try_compile(", arguments);
  code += command_code("set(_buildprobe_name", {call.result_variable});
  return code + "set(_buildprobe_built \"${${_buildprobe_name}}\")\nendblock()\n";
}

std::string running_code(const Call& call, const fs::path& program, const fs::path& output, const fs::path& errors) {
  auto arguments = concat({path_text(program)}, call.all("ARGS"));
  append(arguments, {"OUTPUT_FILE", path_text(output), "ERROR_FILE", path_text(errors)});
  if (call.has("WORKING_DIRECTORY"))
    append(arguments, {"WORKING_DIRECTORY", call.value("WORKING_DIRECTORY")});
  return command_code("execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR}", arguments,
                      "COMMAND_ECHO NONE RESULT_VARIABLE _buildprobe_status");
}

std::string result_code(const Call& call, const Request& request, bool builds, const std::string& output,
                        const std::optional<RunResult>& run) {
  const char* verdict = builds ? "TRUE" : "FALSE";
  auto code = verdict_code(call, request, call.result_variable, verdict, "Result of TRY_COMPILE");
  // The old OUTPUT_VARIABLE of try_run gets the program's output after the build's.
  const std::string program_output = run && call.has("OUTPUT_VARIABLE") ? run->output : "";
  code += variable_code(call.build_output_variable(), output + program_output);
  code += variable_code(call.value("COPY_FILE_ERROR"), "");
  if (!call.source_path.empty() && !contains_any(call.source_path, {"CMakeTmp", "CMakeScratch"}))
    code += command_code("set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS", {call.source_path});
  if (run) {
    code += verdict_code(call, request, call.run_variable, run->status, "Result of try_run()");
    code += variable_code(call.value("RUN_OUTPUT_VARIABLE"), run->output);
    code += variable_code(call.value("RUN_OUTPUT_STDOUT_VARIABLE"), run->output);
    code += variable_code(call.value("RUN_OUTPUT_STDERR_VARIABLE"), run->errors);
  }
  return code;
}

} // namespace buildprobe::cmake
