#pragma once

#include "model/report.hpp"

// What the output files say, before each spells it in its own syntax.
namespace buildprobe {

/// One name that a build is given.
struct BuildSetting {
  enum class Type { boolean, number, text, list, path };
  std::string name;
  Type type = Type::text;
  std::optional<std::string> value; ///< "1" or "0" for a boolean; nothing for a list, or a variable with no value.
  Words elements;                   ///< Of a list.
  bool is_seed = false;
  bool is_boolean_variable = false; ///< A number that stands for true or false.
  bool is_left_unset = false;       ///< It is off, and the profile says that off means unset.
  bool keep_exported = false;
};
using BuildSettings = std::vector<BuildSetting>;

/// Backends with their flags, options, then variables and seeds, but none that is private. They hold nothing that
/// depends on where they were probed, unless the profile asked for it.
BuildSettings profile_settings(const Report& report);

/// The cache entries that make CMake's find modules take the libraries that were probed, less any that the profile
/// sets.
BuildSettings cmake_library_settings(const Report& report);

/// The lines of arguments.txt, in the same order.
Words build_arguments(const Report& report);

/// The toolchain as builds are given it: without a CUDA compiler that built nothing, and with its host compiler and
/// architectures named apart.
Toolchain toolchain_for_builds(const Report& report);

/// CC, CFLAGS and their kin, as a shell would split them. Empty flags are left out.
BuildSettings compiler_environment(const Toolchain& toolchain);

/// What env.sh exports: both of the above without the seeds, and lists as command lines. No value means unset.
BuildSettings environment_settings(const Report& report, const std::string& folder);

/// The cache entries that make CMake use this toolchain.
BuildSettings cmake_toolchain_settings(const Toolchain& toolchain);

/// Whether build tools should be told that the target is not this machine.
bool is_cross_build(const Toolchain& toolchain);
/// Whether it is `ssh ... HOST` or `ssh://HOST`.
bool is_ssh_runner(const Words& runner);
/// Whether they can put the runner before a program. ssh will not do, since it is we who copy the program.
bool has_emulator(const Toolchain& toolchain);
/// The launcher, the program and its arguments.
Words full_command(const Compiler& compiler);

} // namespace buildprobe
