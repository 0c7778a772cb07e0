#include "toolchain/request.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

/// A path with spaces needs no quotes where it is the whole command.
Words command_from(const std::string& text, const std::string& source) {
  if (contains(text, " ") && file_state(text).kind == FileState::Kind::file)
    return {text};
  return split_words(text, {source, 0});
}

/// The options of the command line that name a language's compiler and flags.
std::pair<std::optional<std::string>, std::optional<std::string>> options_for(Language language,
                                                                              const ToolchainOptions& options) {
  if (language == Language::c)
    return {options.cc, options.cflags};
  if (language == Language::cxx)
    return {options.cxx, options.cxxflags};
  if (language == Language::fortran)
    return {options.fc, options.fflags};
  return {};
}

} // namespace

ToolchainRequest make_request(const ToolchainOptions& options, CommandRunner& runner) {
  ToolchainRequest request;
  const auto variable = [&](const std::string& name) { return request.context.environment.get(name).value_or(""); };
  const auto flags_from = [&](const std::optional<std::string>& option, const std::string& option_name,
                              const std::string& variable_name) {
    return option ? split_words(*option, {option_name}) : split_words(variable(variable_name), {variable_name});
  };
  const Words cppflags = split_words(variable("CPPFLAGS"), {"CPPFLAGS"});
  for (const LanguageInfo& row : languages()) {
    request.*row.command = command_from(variable(row.compiler_variable), row.compiler_variable);
    if (is_c_or_cxx(row.language))
      request.*row.flags = cppflags;
    const std::string& preferred = row.autoconf_flags_variable;
    const bool has_preferred = !preferred.empty() && !trim(variable(preferred)).empty();
    append(request.*row.flags, flags_from(options_for(row.language, options).second, row.flags_option,
                                          has_preferred ? preferred : row.flags_variable));
  }
  request.cuda_host = command_from(variable("CUDAHOSTCXX"), "CUDAHOSTCXX");
  request.cuda_architectures = variable("CUDAARCHS");
  request.cuda_toolkit = variable("CUDAToolkit_ROOT");
  request.ldflags = flags_from(options.ldflags, "--ldflags", "LDFLAGS");
  request.libs = split_words(variable("LIBS"), {"LIBS"});
  request.ar = command_from(variable("AR"), "AR");
  request.ranlib = command_from(variable("RANLIB"), "RANLIB");
  read_toolchain_files(options, runner, request);

  for (const LanguageInfo& row : languages())
    if (const std::optional<std::string> given = options_for(row.language, options).first)
      request.*row.command = command_from(*given, row.compiler_option);
  if (options.runner)
    request.runner = command_from(*options.runner, "--runner");
  request.compile_only = request.compile_only || options.compile_only;
  if (options.build_type) {
    const Words known{"Release", "RelWithDebInfo", "MinSizeRel", "Debug", "None"};
    if (!is_one_of(to_lower(*options.build_type), {"release", "relwithdebinfo", "minsizerel", "debug", "none"}))
      throw InputError(
          format_text("--build-type is '{}', but must be one of {}", *options.build_type, join(known, ", ")));
    request.build_type = *options.build_type;
  }
  return request;
}

} // namespace buildprobe
