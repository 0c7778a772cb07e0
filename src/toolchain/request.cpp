#include "toolchain/request.hpp"

#include "base/host.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

Words words_of_variable(const std::string& name) {
  return split_words(environment_variable(name).value_or(""), {name, 0});
}

Words flags_from(const std::optional<std::string>& option, const char* option_name, const char* variable) {
  return option ? split_words(*option, {option_name, 0}) : words_of_variable(variable);
}

/// A path with spaces needs no quotes where it is the whole command.
Words command_from(const std::string& text, const char* source) {
  if (contains(text, " ") && file_state(text).kind == FileState::Kind::file)
    return {text};
  return split_words(text, {source, 0});
}

Words command_of_variable(const char* name) { return command_from(environment_variable(name).value_or(""), name); }

} // namespace

ToolchainRequest make_request(const ToolchainOptions& options, CommandRunner& runner) {
  ToolchainRequest request;
  request.cc = command_of_variable("CC");
  request.cxx = command_of_variable("CXX");
  request.cuda = command_of_variable("CUDACXX");
  request.cuda_host = command_of_variable("CUDAHOSTCXX");
  const Words cppflags = words_of_variable("CPPFLAGS");
  request.cflags = concat(cppflags, flags_from(options.cflags, "--cflags", "CFLAGS"));
  request.cxxflags = concat(cppflags, flags_from(options.cxxflags, "--cxxflags", "CXXFLAGS"));
  request.cudaflags = words_of_variable("CUDAFLAGS");
  request.ldflags = flags_from(options.ldflags, "--ldflags", "LDFLAGS");
  read_toolchain_files(options, runner, request);

  if (options.cc)
    request.cc = command_from(*options.cc, "--cc");
  if (options.cxx)
    request.cxx = command_from(*options.cxx, "--cxx");
  if (options.runner)
    request.runner = command_from(*options.runner, "--runner");
  request.compile_only = request.compile_only || options.compile_only;
  if (options.build_type) {
    const Words known{"Release", "RelWithDebInfo", "MinSizeRel", "Debug", "None"};
    if (!is_one_of(to_lower(*options.build_type), {"release", "relwithdebinfo", "minsizerel", "debug", "none"}))
      throw InputError("--build-type is '" + *options.build_type + "', but must be one of " + join(known, ", "));
    request.build_type = *options.build_type;
  }
  return request;
}

} // namespace buildprobe
