#pragma once

#include "frontends/cmake/intercept/call.hpp"
#include "frontends/cmake/intercept/folders.hpp"
#include "model/toolchain.hpp"

namespace buildprobe::cmake {

/// When the project can see what the build printed, beyond copying it to a log.
enum class OutputUse { never, on_success, always };

/// The sources of CMake's own modules that batches know: CheckFunctionExists.c and CheckTypeSize.c.in.
enum class CheckForm { other, function, type_size };

/// The content of files in the build folder, by their path within it.
using GeneratedFiles = std::map<std::string, std::string>;
/// Whether the path stays within the folder that it starts at.
bool is_generated_name(std::string_view name);

/// What a call asks, without its toolchain and without the variables that receive the answer. A recipe turns it into
/// command lines.
struct Check {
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
  CheckForm form = CheckForm::other;
  GeneratedFiles generated; ///< Those that it read; only in a remembered check.

  bool operator==(const Check&) const = default;
};

/// Throws NotUnderstood.
Check make_check(const Call& call, const Request& request, const Folders& folders);

/// "C" or "CXX".
std::string language_name(Language language);
/// Splits flags as the shell of a build would. Throws NotUnderstood if that shell or the build tool would do more.
Words split_flags(const std::string& text);
/// The call's arguments that a recipe is learnt for, with placeholders for the check's plain libraries.
Words fixed_arguments(const Call& call, std::size_t plain_libraries);
/// The call's cache entries that a recipe is learnt for.
Words fixed_cache_entries(const Call& call);
std::string library_placeholder(std::size_t index);

} // namespace buildprobe::cmake
