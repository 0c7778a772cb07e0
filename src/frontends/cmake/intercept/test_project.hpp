#pragma once

#include "checks/staging.hpp"
#include "frontends/cmake/intercept/call.hpp"
#include "frontends/cmake/intercept/folders.hpp"

namespace buildprobe::cmake {

/// For each try_compile, CMake generates a small project of one source. This is what goes into that project, without
/// the toolchain and without the variables that receive the answer. It outlives a change of toolchain, and a recipe
/// turns it into a `Check`.
struct TestProject {
  Language language = Language::c;
  std::string name; ///< Of the source file.
  std::string code;
  std::string path;    ///< Set if the code may depend on the folder that it lies in.
  std::string setting; ///< A digest of the project's part in choosing the recipe.

  Words flags;          ///< CMAKE_<LANG>_FLAGS
  Words required_flags; ///< -DCOMPILE_DEFINITIONS, which carries CMAKE_REQUIRED_FLAGS.
  Words definitions;    ///< The -D options of COMPILE_DEFINITIONS.
  Words options;        ///< The rest of COMPILE_DEFINITIONS.
  Words link_flags;     ///< CMAKE_EXE_LINKER_FLAGS
  Words libraries;      ///< LINK_LIBRARIES, if all are plain names.

  OutputUse output_use = OutputUse::never;
  bool keeps_program = false;
  /// `function` or `type_size` for the sources of CMake's own that batches know, CheckFunctionExists.c and
  /// CheckTypeSize.c.in; otherwise `other`.
  CheckKind kind = CheckKind::other;
  GeneratedFiles generated; ///< Those that it read; only in a remembered check.

  bool operator==(const TestProject&) const = default;
};

/// Throws NotUnderstood.
TestProject describe_test_project(const Call& call, const Request& request, const Folders& folders);

/// The languages whose checks are answered. Those of any other go to CMake.
inline constexpr Language intercepted_languages[] = {Language::c, Language::cxx};
/// "C" or "CXX".
const std::string& cmake_name(Language language);
/// The id of a compiler that CMake calls so, if it is one whose checks are answered; else empty.
std::string compiler_id_for(const std::string& cmake_id);
/// Splits flags as the shell of a build would. Throws NotUnderstood if that shell or the build tool would do more.
Words split_flags(const std::string& text);
/// The call's arguments that a recipe is learnt for, with placeholders for the check's plain libraries.
Words fixed_arguments(const Call& call, std::size_t plain_libraries);
/// The call's cache entries that a recipe is learnt for.
Words fixed_cache_entries(const Call& call);
std::string library_placeholder(std::size_t index);

} // namespace buildprobe::cmake
