// CMake makes a compiler's command line from dozens of variables, and tells nobody the result short of generating a
// build. This imitates that step for the variables that choose a target, a sysroot, flags and a linker.
#include "toolchain/sources/cmake_variables.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "toolchain/messages/nvcc_plan.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

class CMakeScope {
public:
  CMakeScope(const CMakeVariables& variables, std::string build_type)
      : variables_(variables), configuration_(std::move(build_type)) {
    for (char& letter : configuration_)
      if (letter >= 'a' && letter <= 'z')
        letter = static_cast<char>(letter - 'a' + 'A');
  }

  std::string text(const std::string& name, const std::string& otherwise = "") const {
    const auto found = variables_.find(name);
    if (found == variables_.end() || found->second.empty())
      return otherwise;
    return found->second;
  }

  Words words(const std::string& name) const { return split_words(text(name), {name}); }

  Words list(const std::string& name, const std::string& prefix = "") const {
    Words elements;
    const std::string value = replace_all(text(name), "\\;", "\n");
    for (const std::string_view element : split(value, ';'))
      if (!element.empty())
        elements.push_back(prefix + replace_all(element, "\n", ";"));
    return elements;
  }

  /// A variable that is set replaces the environment's flags; otherwise NAME_INIT is added to them. NAME_RELEASE, or
  /// that of another build type, follows.
  Words flags(const std::string& name, const Words& from_environment) const {
    const auto one = [&](const std::string& variable, const Words& start) {
      if (variables_.contains(variable))
        return words(variable);
      return concat(start, words(variable + "_INIT"));
    };
    return concat(one(name, from_environment), one(format_text("{}_{}", name, configuration_), {}));
  }

  /// CMake drops repeated options, which is why groups are written with SHELL:.
  Words options(const std::string& name) const {
    Words unique;
    append_new(unique, list(name));
    Words flags;
    for (const std::string& option : unique) {
      const auto after = [&](std::string_view prefix) { return option.substr(prefix.size()); };
      if (option.starts_with("SHELL:"))
        append(flags, split_words(after("SHELL:"), {name}));
      else if (option.starts_with("LINKER:SHELL:"))
        flags.push_back("-Wl," + join(split_words(after("LINKER:SHELL:"), {name}), ","));
      else if (option.starts_with("LINKER:"))
        flags.push_back("-Wl," + after("LINKER:"));
      else
        flags.push_back(option);
    }
    return flags;
  }

private:
  const CMakeVariables& variables_;
  std::string configuration_;
};

/// As in -mPLATFORM-version-min.
std::string apple_platform(const std::string& system, const std::string& sdk) {
  if (system == "Darwin")
    return "macosx";
  if (system != "iOS")
    return to_lower(system);
  if (contains(to_lower(sdk), "simulator"))
    return "ios-simulator";
  return "iphoneos";
}

Words apple_flags(const CMakeScope& scope) {
  std::string system = scope.text("CMAKE_SYSTEM_NAME");
  if (system.empty() && host_os() == "macos")
    system = "Darwin";
  if (!is_one_of(system, {"Darwin", "iOS", "tvOS", "watchOS", "visionOS"}))
    return {};
  Words flags;
  for (const std::string& arch : scope.list("CMAKE_OSX_ARCHITECTURES"))
    append(flags, {"-arch", arch});
  const std::string sdk = scope.text("CMAKE_OSX_SYSROOT");
  if (contains(sdk, "/"))
    append(flags, {"-isysroot", sdk});
  const std::string version = scope.text("CMAKE_OSX_DEPLOYMENT_TARGET");
  if (!version.empty() && system != "visionOS")
    flags.push_back(format_text("-m{}-version-min={}", apple_platform(system, sdk), version));
  return flags;
}

bool is_clang_command(const Words& command, const WorkingContext& context, CommandRunner& runner) {
  if (command.empty())
    return false;
  const Outcome outcome = runner.run(
      {.words = concat(command, {"--version"}), .folder = to_path(context.folder), .inherited = context.environment});
  return is_clang_banner(outcome.output);
}

bool is_cl_command(const Words& command) { return std::any_of(command.begin(), command.end(), has_cl_name); }

/// What selects the target. CMake gives GCC no target and no external toolchain, even where they are set.
Words target_flags(const CMakeScope& scope, const LanguageInfo& language, const ToolchainRequest& request,
                   CommandRunner& runner) {
  const Words& command = request.*language.command;
  const std::string prefix = format_text("CMAKE_{}_COMPILER", language.cmake_name);
  Words flags = concat(scope.list(prefix + "_TARGET", "--target="),
                       scope.list(prefix + "_EXTERNAL_TOOLCHAIN", "--gcc-toolchain="));
  if (!flags.empty() && !is_clang_command(command, request.context, runner))
    flags.clear();
  const std::string sysroot = scope.text("CMAKE_SYSROOT_COMPILE", scope.text("CMAKE_SYSROOT"));
  if (!sysroot.empty() && !is_cl_command(command))
    flags.push_back("--sysroot=" + sysroot);
  return concat(flags, apple_flags(scope));
}

void apply_cmake_language(const CMakeScope& scope, const LanguageInfo& language, CommandRunner& runner,
                          ToolchainRequest& request) {
  Words& command = request.*language.command;
  Words& flags = request.*language.flags;
  const std::string prefix = "CMAKE_" + language.cmake_name;
  const Words named = scope.list(prefix + "_COMPILER");
  if (!named.empty())
    command = concat(concat(scope.list(prefix + "_COMPILER_LAUNCHER"), named), scope.words(prefix + "_COMPILER_ARG1"));
  Words all = target_flags(scope, language, request, runner);
  // nvcc gets its target from its host compiler.
  if (!all.empty() && !is_standalone(language.language) && !is_clang_command(command, request.context, runner))
    all.clear();
  append_new(all, scope.list(language.cmake_name + "_COMPILE_DEFINITIONS", "-D"));
  append_new(all, scope.list(language.cmake_name + "_INCLUDE_DIRECTORIES", "-I"));
  for (const std::string& folder : scope.list(prefix + "_STANDARD_INCLUDE_DIRECTORIES")) {
    if (is_cl_command(command))
      all.push_back("-I" + folder);
    else
      append(all, {"-isystem", folder});
  }
  append(all, scope.flags(prefix + "_FLAGS", flags));
  flags = concat(all, scope.options(language.cmake_name + "_COMPILE_OPTIONS"));
}

} // namespace

void apply_cmake_variables(const CMakeVariables& variables, CommandRunner& runner, ToolchainRequest& request) {
  request.build_type = CMakeScope(variables, "").text("CMAKE_BUILD_TYPE", request.build_type);
  const CMakeScope scope(variables, request.build_type);
  for (const LanguageInfo& row : languages())
    apply_cmake_language(scope, row, runner, request);
  if (const Words host = scope.list("CMAKE_CUDA_HOST_COMPILER"); !host.empty())
    request.cuda_host = host;
  request.cuda_architectures = scope.text("CMAKE_CUDA_ARCHITECTURES", request.cuda_architectures);
  request.cuda_toolkit = scope.text("CUDAToolkit_ROOT", request.cuda_toolkit);
  // The probes of libraries read these where they read the user's variables.
  for (const auto& [name, value] : variables)
    if (starts_with_any(name, {"BLA_", "BLAS_", "LAPACK_", "MPI_", "MPIEXEC_"}))
      request.context.environment = request.context.environment.with(name, value);

  request.ldflags = scope.flags("CMAKE_EXE_LINKER_FLAGS", request.ldflags);
  append(request.ldflags, scope.list("CMAKE_SYSROOT_LINK", "--sysroot="));
  if (const std::string linker = to_lower(scope.text("CMAKE_LINKER_TYPE"));
      is_one_of(linker, {"lld", "bfd", "gold", "mold"}))
    request.ldflags.push_back("-fuse-ld=" + linker);
  append(request.ldflags, scope.options("C_LINK_OPTIONS"));
  const char* folder_option = is_cl_command(request.cc) ? "/LIBPATH:" : "-L";
  append_new(request.ldflags, scope.list("C_LINK_DIRECTORIES", folder_option));
  request.libs = scope.flags("CMAKE_C_STANDARD_LIBRARIES", request.libs);
  if (const Words ar = scope.list("CMAKE_AR"); !ar.empty())
    request.ar = ar;
  if (const Words ranlib = scope.list("CMAKE_RANLIB"); !ranlib.empty())
    request.ranlib = ranlib;

  if (const Words emulator = scope.list("CMAKE_CROSSCOMPILING_EMULATOR"); !emulator.empty())
    request.runner = emulator;
  // This marks a bare-metal toolchain that cannot link. Those for an operating system set it too, but only to save
  // time.
  if (scope.text("CMAKE_TRY_COMPILE_TARGET_TYPE") == "STATIC_LIBRARY" &&
      scope.text("CMAKE_SYSTEM_NAME").starts_with("Generic"))
    request.compile_only = true;
}

} // namespace buildprobe
