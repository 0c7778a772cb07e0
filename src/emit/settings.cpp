#include "emit/settings.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "emit/cmake_system.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/webassembly.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

using SettingType = BuildSetting::Type;

BuildSetting text_setting(std::string name, std::string value) {
  return {std::move(name), SettingType::text, std::move(value)};
}

BuildSetting boolean_setting(std::string name, const Decision& decision) {
  return {.name = std::move(name),
          .type = SettingType::boolean,
          .value = decision.value ? "1" : "0",
          .is_left_unset = !decision.value && decision.delivery.off_is_unset};
}

BuildSetting variable_setting(const std::string& name, const Variable& variable) {
  if (variable.elements)
    return {name, SettingType::list, std::nullopt, *variable.elements, variable.is_seed};
  return {.name = name,
          .type = variable.is_number ? SettingType::number : SettingType::text,
          .value = variable.value,
          .is_seed = variable.is_seed,
          .is_boolean_variable = variable.is_boolean,
          .is_left_unset = variable.is_boolean && variable.value == "0" && variable.delivery.off_is_unset,
          .keep_exported = variable.keep_exported};
}

BuildSetting list_setting(std::string name, Words elements) {
  return {std::move(name), SettingType::list, std::nullopt, std::move(elements)};
}

/// Any compiler that links: they all have the same link flags.
Compiler linking_compiler(const Toolchain& toolchain) {
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_standalone(language))
      return compiler;
  return {};
}

/// configure splits such a variable at spaces and leaves its quotes in, while make's shell removes them. With the quote
/// as late as can be, -DNAME='"me"' is an option for both.
std::string flag_variable_text(const Words& flags) {
  Words words;
  for (const std::string& flag : flags) {
    std::size_t plain = 0;
    while (plain < flag.size() && quote_shell(flag.substr(0, plain + 1)) == flag.substr(0, plain + 1))
      ++plain;
    words.push_back(plain > 0 && plain == flag.size() ? flag : flag.substr(0, plain) + quote_shell(flag.substr(plain)));
  }
  return join(words, " ");
}

/// CMake pastes flags into command lines, which Windows splits at double quotes only.
std::string cmake_flag_text(const Words& flags) {
  if (host_os() != "windows")
    return quote_command(flags);
  Words words = flags;
  for (std::string& word : words)
    if (contains_any(word, {" ", "\""}))
      word = format_text("\"{}\"", replace_all(word, "\"", "\\\""));
  return join(words, " ");
}

void add_cmake_compiler(const Compiler& compiler, BuildSettings& settings) {
  const std::string prefix = "CMAKE_" + info_of(compiler.language).cmake_name;
  settings.push_back({prefix + "_COMPILER", SettingType::path, compiler.program.front()});
  if (!compiler.launcher.empty())
    settings.push_back(list_setting(prefix + "_COMPILER_LAUNCHER", compiler.launcher));

  // Arguments belong with the compiler, where the user's own -DCMAKE_C_FLAGS cannot displace them. But CMake splits
  // that variable at every space, so those that need quotes go before the flags.
  Words arguments(compiler.program.begin() + 1, compiler.program.end());
  Words flags;
  const bool are_plain = quote_command(compiler.arguments) == join(compiler.arguments, " ");
  if (are_plain)
    append(arguments, compiler.arguments);
  else
    flags = compiler.arguments;
  if (!arguments.empty())
    settings.push_back(text_setting(prefix + "_COMPILER_ARG1", join(arguments, " ")));
  // CMake assembles with the C compiler, but without its arguments.
  if (compiler.language == Language::c && !compiler.arguments.empty())
    settings.push_back(text_setting("CMAKE_ASM_FLAGS_INIT", cmake_flag_text(compiler.arguments)));

  // A seeded value takes the place of CMake's own defaults, and for cl those are not empty.
  if (compiler.dialect == DialectId::cl) {
    append(flags, {"/DWIN32", "/D_WINDOWS"});
    if (compiler.language == Language::cxx)
      flags.emplace_back("/EHsc");
  }
  settings.push_back(text_setting(prefix + "_FLAGS", cmake_flag_text(concat(flags, compiler.flags))));
}

BuildSettings cmake_target_settings(const Toolchain& toolchain) {
  const ToolchainRequest& request = toolchain.request;
  BuildSettings settings;
  if (request.toolchain_file.empty())
    settings = cmake_system_settings(toolchain);
  else
    settings.push_back({"CMAKE_TOOLCHAIN_FILE", SettingType::path, request.toolchain_file});
  if (has_emulator(toolchain))
    settings.push_back(list_setting("CMAKE_CROSSCOMPILING_EMULATOR", runner_command(toolchain)));
  if (request.compile_only)
    settings.push_back(text_setting("CMAKE_TRY_COMPILE_TARGET_TYPE", "STATIC_LIBRARY"));
  return settings;
}

/// CMake does not read LIBS. Its standard libraries end every link, and reach its checks only if they are passed on.
void add_cmake_libs(const Toolchain& toolchain, BuildSettings& settings) {
  Words names;
  for (const auto& [language, compiler] : toolchain.compilers) {
    Words libs = compiler.libs;
    if (libs.empty())
      continue;
    // A seeded value takes the place of CMake's own, which for Windows is not empty.
    if (compiler.target.os == "windows")
      for (const std::string& name :
           split_words("kernel32 user32 gdi32 winspool shell32 ole32 oleaut32 uuid comdlg32 advapi32"))
        append_new(libs, {compiler.dialect == DialectId::cl ? name + ".lib" : "-l" + name});
    names.push_back(format_text("CMAKE_{}_STANDARD_LIBRARIES", info_of(language).cmake_name));
    settings.push_back(text_setting(names.back(), cmake_flag_text(libs)));
  }
  if (!names.empty())
    settings.push_back(list_setting("CMAKE_TRY_COMPILE_PLATFORM_VARIABLES", names));
}

void add_cmake_cuda(const Toolchain& toolchain, BuildSettings& settings) {
  if (!toolchain.request.cuda_host.empty())
    settings.push_back({"CMAKE_CUDA_HOST_COMPILER", SettingType::path, toolchain.request.cuda_host.front()});
  if (!toolchain.cuda.architectures.empty())
    settings.push_back(list_setting("CMAKE_CUDA_ARCHITECTURES", toolchain.cuda.architectures));
  // The second is for FindCUDA, which older projects use.
  if (!toolchain.cuda.toolkit.empty())
    for (const char* name : {"CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"})
      settings.push_back(text_setting(name, toolchain.cuda.toolkit));
}

/// Those of all probes, but for names that the profile gives a meaning of its own.
std::vector<BuildInput> inputs_from_probes(const Report& report, std::string BuildInput::*name) {
  Words taken{""};
  for (const BuildSetting& setting : profile_settings(report))
    taken.push_back(setting.name);
  std::vector<BuildInput> inputs;
  for (const auto& entry : report.probes)
    for (const BuildInput& input : entry.second.build_inputs)
      if (!has_word(taken, input.*name)) {
        taken.push_back(input.*name);
        inputs.push_back(input);
      }
  return inputs;
}

} // namespace

BuildSettings cmake_library_settings(const Report& report) {
  BuildSettings settings;
  for (const BuildInput& input : inputs_from_probes(report, &BuildInput::cmake_name)) {
    if (input.is_command) {
      settings.push_back({input.cmake_name, SettingType::path, input.words.front()});
      continue;
    }
    // CMake would take an option's separate argument for a library.
    Words elements;
    for (const Words& group : group_flags(input.words))
      elements.push_back(group.front().starts_with('-') ? cmake_flag_text(group) : group.front());
    settings.push_back(list_setting(input.cmake_name, elements));
  }
  return settings;
}

BuildSettings profile_settings(const Report& report) {
  BuildSettings settings;
  for (const auto& [name, backend] : report.backends) {
    if (backend.delivery.is_private)
      continue;
    settings.push_back(boolean_setting(name, backend));
    settings.push_back(list_setting(name + "_FLAGS", backend.flags));
    if (!backend.link_flags.empty())
      settings.push_back(list_setting(name + "_LINK_FLAGS", backend.link_flags));
    if (!backend.libraries.empty())
      settings.push_back(list_setting(name + "_LIBRARIES", backend.libraries));
    if (!backend.definitions.empty())
      settings.push_back(list_setting(name + "_DEFINITIONS", backend.definitions));
  }
  for (const auto& [name, option] : report.options)
    if (!option.delivery.is_private)
      settings.push_back(boolean_setting(name, option));
  for (const auto& [name, variable] : report.variables)
    if (!variable.delivery.is_private)
      settings.push_back(variable_setting(name, variable));
  return settings;
}

Words build_arguments(const Report& report) {
  Words arguments;
  for (const auto* decisions : {&report.backends, &report.options})
    for (const auto& entry : *decisions)
      append(arguments, entry.second.delivery.arguments);
  for (const auto& entry : report.variables)
    append(arguments, entry.second.delivery.arguments);
  return arguments;
}

Toolchain toolchain_for_builds(const Report& report) {
  Toolchain toolchain = report.toolchain;
  toolchain.request.cuda_host.clear();
  if (!report.cuda_builds) {
    toolchain.compilers.erase(Language::cuda);
    toolchain.cuda = {};
  }
  if (!toolchain.compilers.contains(Language::cuda))
    return toolchain;
  Compiler& cuda = toolchain.compilers.at(Language::cuda);
  const std::vector<Words> for_architectures = group_flags(toolchain.cuda.architecture_flags);
  Words others;
  for (const Words& group : group_flags(cuda.arguments))
    if (group.size() == 2 && group.front() == "-ccbin")
      toolchain.request.cuda_host = {group.back()};
    else if (std::find(for_architectures.begin(), for_architectures.end(), group) == for_architectures.end())
      append(others, group);
  cuda.flags = concat(others, cuda.flags);
  cuda.arguments.clear();
  return toolchain;
}

BuildSettings compiler_environment(const Toolchain& toolchain) {
  BuildSettings settings;
  const auto add = [&](const std::string& name, const Words& words) {
    const bool holds_flags = name.ends_with("FLAGS") || name == "LIBS";
    if (!words.empty())
      settings.push_back(text_setting(name, holds_flags ? flag_variable_text(words) : quote_command(words)));
  };
  for (const auto& [language, compiler] : toolchain.compilers) {
    add(info_of(language).compiler_variable, full_command(compiler));
    add(info_of(language).flags_variable, compiler.flags);
    // Autoconf has two Fortrans: FC with FCFLAGS, and F77 with FFLAGS.
    if (language == Language::fortran) {
      add(info_of(language).autoconf_flags_variable, compiler.flags);
      add("F77", full_command(compiler));
    }
  }
  add("CUDAHOSTCXX", toolchain.request.cuda_host);
  if (!toolchain.cuda.architectures.empty())
    settings.push_back(text_setting("CUDAARCHS", join(toolchain.cuda.architectures, ";")));
  if (!toolchain.cuda.toolkit.empty())
    for (const char* name : {"CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME"})
      settings.push_back(text_setting(name, toolchain.cuda.toolkit));
  const Compiler linker = linking_compiler(toolchain);
  add("LDFLAGS", linker.ldflags());
  add("LIBS", linker.libs);
  return settings;
}

BuildSettings environment_settings(const Report& report, const std::string& folder) {
  BuildSettings settings = compiler_environment(toolchain_for_builds(report));
  for (const BuildInput& input : inputs_from_probes(report, &BuildInput::variable))
    settings.push_back(text_setting(input.variable, quote_command(input.words)));
  if (report.env_loads_cache)
    settings.push_back(text_setting("CMAKE_TOOLCHAIN_FILE", folder + "/cache.cmake"));
  for (const BuildSetting& setting : profile_settings(report)) {
    if (setting.is_seed)
      continue;
    if (setting.is_left_unset)
      settings.push_back({setting.name});
    else if (setting.type == SettingType::list)
      settings.push_back(text_setting(setting.name, quote_command(setting.elements)));
    else
      settings.push_back(setting);
  }
  return settings;
}

BuildSettings cmake_toolchain_settings(const Toolchain& toolchain) {
  BuildSettings settings = cmake_target_settings(toolchain);
  for (const auto& entry : toolchain.compilers)
    add_cmake_compiler(entry.second, settings);
  add_cmake_cuda(toolchain, settings);
  const std::string ldflags = cmake_flag_text(linking_compiler(toolchain).ldflags());
  for (const char* kind : {"EXE", "SHARED", "MODULE"})
    settings.push_back(text_setting(format_text("CMAKE_{}_LINKER_FLAGS", kind), ldflags));
  add_cmake_libs(toolchain, settings);
  if (toolchain.request.build_type != ToolchainRequest{}.build_type)
    settings.push_back(text_setting("CMAKE_BUILD_TYPE", toolchain.request.build_type));
  return settings;
}

bool is_cross_build(const Toolchain& toolchain) {
  const Target& target = toolchain.target;
  const bool runs_as_native = target.arch == host_arch() || (target.arch == "x86" && host_arch() == "x86_64");
  return target.arch != "unknown" && (target.os != host_os() || !runs_as_native);
}

bool is_ssh_runner(const Words& runner) {
  return !runner.empty() && (runner.front().starts_with("ssh://") || to_path(runner.front()).stem() == "ssh");
}

bool has_emulator(const Toolchain& toolchain) {
  const Words& runner = toolchain.request.runner;
  return is_cross_build(toolchain) && !runner.empty() && !is_ssh_runner(runner);
}

Words full_command(const Compiler& compiler) {
  return concat(concat(compiler.launcher, compiler.program), compiler.arguments);
}

} // namespace buildprobe
