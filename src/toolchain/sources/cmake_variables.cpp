#include "toolchain/sources/cmake_variables.hpp"

#include "base/host.hpp"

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
    return found == variables_.end() || found->second.empty() ? otherwise : found->second;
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

  /// A variable that is set replaces the environment's flags; its _INIT twin follows them.
  Words flags(const std::string& name, const Words& from_environment) const {
    const auto one = [&](const std::string& variable, const Words& start) {
      return variables_.contains(variable) ? words(variable) : concat(start, words(variable + "_INIT"));
    };
    return concat(one(name, from_environment), one(name + "_" + configuration_, {}));
  }

  /// CMake drops repeated options, which is why groups are written with SHELL:.
  Words options(const std::string& name) const {
    Words unique;
    append_new(unique, list(name));
    Words flags;
    for (const std::string& option : unique) {
      if (option.starts_with("SHELL:"))
        append(flags, split_words(option.substr(6), {name}));
      else if (option.starts_with("LINKER:SHELL:"))
        flags.push_back("-Wl," + join(split_words(option.substr(13), {name}), ","));
      else
        flags.push_back(option.starts_with("LINKER:") ? "-Wl," + option.substr(7) : option);
    }
    return flags;
  }

private:
  const CMakeVariables& variables_;
  std::string configuration_;
};

Words apple_flags(const CMakeScope& scope) {
  const std::string system = scope.text("CMAKE_SYSTEM_NAME", host_os() == "macos" ? "Darwin" : "");
  if (!is_one_of(system, {"Darwin", "iOS", "tvOS", "watchOS", "visionOS"}))
    return {};
  Words flags;
  for (const std::string& arch : scope.list("CMAKE_OSX_ARCHITECTURES"))
    append(flags, {"-arch", arch});
  const std::string sdk = scope.text("CMAKE_OSX_SYSROOT");
  if (contains(sdk, "/"))
    append(flags, {"-isysroot", sdk});
  const std::string version = scope.text("CMAKE_OSX_DEPLOYMENT_TARGET");
  const std::string platform = system == "Darwin"                     ? "macosx"
                               : system != "iOS"                      ? to_lower(system)
                               : contains(to_lower(sdk), "simulator") ? "ios-simulator"
                                                                      : "iphoneos";
  if (!version.empty() && system != "visionOS")
    flags.push_back("-m" + platform + "-version-min=" + version);
  return flags;
}

bool is_clang_command(const Words& command, CommandRunner& runner) {
  return !command.empty() && contains(runner.run({.words = concat(command, {"--version"})}).output, "clang version");
}

bool is_cl_command(const Words& command) {
  return std::any_of(command.begin(), command.end(), [](const std::string& word) {
    const std::string name = to_lower(path_text(to_path(word).stem()));
    return name == "cl" || name.starts_with("clang-cl");
  });
}

/// What selects the target. CMake gives GCC no target and no external toolchain, even where they are set.
Words target_flags(const CMakeScope& scope, const std::string& language, const Words& command, CommandRunner& runner) {
  const std::string prefix = "CMAKE_" + language + "_COMPILER";
  Words flags = concat(scope.list(prefix + "_TARGET", "--target="),
                       scope.list(prefix + "_EXTERNAL_TOOLCHAIN", "--gcc-toolchain="));
  if (!flags.empty() && !is_clang_command(command, runner))
    flags.clear();
  const std::string sysroot = scope.text("CMAKE_SYSROOT_COMPILE", scope.text("CMAKE_SYSROOT"));
  if (!sysroot.empty() && !is_cl_command(command))
    flags.push_back("--sysroot=" + sysroot);
  return concat(flags, apple_flags(scope));
}

void apply_cmake_language(const CMakeScope& scope, const std::string& language, CommandRunner& runner, Words& command,
                          Words& flags) {
  const std::string prefix = "CMAKE_" + language;
  const Words named = scope.list(prefix + "_COMPILER");
  if (!named.empty())
    command = concat(concat(scope.list(prefix + "_COMPILER_LAUNCHER"), named), scope.words(prefix + "_COMPILER_ARG1"));
  Words all = language == "CUDA" ? Words{} : target_flags(scope, language, command, runner);
  append_new(all, scope.list(language + "_COMPILE_DEFINITIONS", "-D"));
  append_new(all, scope.list(language + "_INCLUDE_DIRECTORIES", "-I"));
  for (const std::string& folder : scope.list(prefix + "_STANDARD_INCLUDE_DIRECTORIES"))
    append(all, is_cl_command(command) ? Words{"-I" + folder} : Words{"-isystem", folder});
  append(all, scope.flags(prefix + "_FLAGS", flags));
  flags = concat(all, scope.options(language + "_COMPILE_OPTIONS"));
}

} // namespace

void apply_cmake_variables(const CMakeVariables& variables, CommandRunner& runner, ToolchainRequest& request) {
  request.build_type = CMakeScope(variables, "").text("CMAKE_BUILD_TYPE", request.build_type);
  const CMakeScope scope(variables, request.build_type);
  apply_cmake_language(scope, "C", runner, request.cc, request.cflags);
  apply_cmake_language(scope, "CXX", runner, request.cxx, request.cxxflags);
  apply_cmake_language(scope, "CUDA", runner, request.cuda, request.cudaflags);
  if (const Words host = scope.list("CMAKE_CUDA_HOST_COMPILER"); !host.empty())
    request.cuda_host = host;

  request.ldflags = scope.flags("CMAKE_EXE_LINKER_FLAGS", request.ldflags);
  append(request.ldflags, scope.list("CMAKE_SYSROOT_LINK", "--sysroot="));
  if (const std::string linker = to_lower(scope.text("CMAKE_LINKER_TYPE"));
      is_one_of(linker, {"lld", "bfd", "gold", "mold"}))
    request.ldflags.push_back("-fuse-ld=" + linker);
  append(request.ldflags, scope.options("C_LINK_OPTIONS"));
  append_new(request.ldflags, scope.list("C_LINK_DIRECTORIES", is_cl_command(request.cc) ? "/LIBPATH:" : "-L"));
  append(request.ldflags, scope.flags("CMAKE_C_STANDARD_LIBRARIES", {}));

  if (const Words emulator = scope.list("CMAKE_CROSSCOMPILING_EMULATOR"); !emulator.empty())
    request.runner = emulator;
  // Toolchains with an operating system set this too, only to save time; they can link.
  if (scope.text("CMAKE_TRY_COMPILE_TARGET_TYPE") == "STATIC_LIBRARY" &&
      scope.text("CMAKE_SYSTEM_NAME").starts_with("Generic"))
    request.compile_only = true;
}

} // namespace buildprobe
