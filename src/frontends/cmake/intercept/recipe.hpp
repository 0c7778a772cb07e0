#pragma once

#include "frontends/cmake/intercept/test_project.hpp"
#include "invoke/invoker.hpp"

// buildprobe does not imitate CMake's generators. CMake generates a real test project whose flags are placeholders and
// whose commands are written down instead of being run. Filling in the placeholders gives the true command lines of
// every check that differs from that one only in its source and its flags.
namespace buildprobe::cmake {

struct Recipe {
  std::string compiler, compiler_id, system; ///< As CMake names them.
  Words commands;                            ///< The words of each command, and a placeholder after each.
  std::string transcript;                    ///< What try_compile gave as its output.
  bool operator==(const Recipe&) const = default;
};

/// One check as the toolchain sees it.
struct Build {
  Compiler compiler, linker;
  CompileJob compile;
  std::optional<LinkJob> link; ///< None for a static library.
  std::string program_suffix;
  OutputUse output_use = OutputUse::never;
  CheckForm form = CheckForm::other;
  std::string source; ///< The content of `compile.path`.
  /// The build folder, if the answer is the same in any other whose files are the same.
  std::string movable_folder;

  /// Equal for builds that give the same answer while no outside file changes.
  std::string key() const;
};

/// Stands for the build folder in output that is kept.
inline constexpr std::string_view build_folder_placeholder = "<BUILDPROBE_BUILD_FOLDER>";

/// CMake code that builds the test project, leaving its output in `_buildprobe_output`. `include` is the file that
/// puts the recorder in front of each command.
std::string learning_code(const Call& call, const Check& check, const Request& request, const fs::path& include);
/// How the recorder of this session is called.
std::string recorder_command(const fs::path& session);
/// `recorded` is what the recorder wrote, and `launcher` how it was called.
Recipe make_recipe(const Check& check, const Request& request, std::string_view recorded, std::string_view output,
                   const std::string& launcher, const std::string& build_folder);

std::string encode_recipe(const Recipe& recipe);
std::optional<Recipe> decode_recipe(std::string_view bytes);

/// Throws NotUnderstood if the flags would name a file by a relative path when used in this folder.
void require_no_paths_from(const std::string& folder, const Words& flags);
/// Throws NotUnderstood unless the recipe is one compile and one link that need no file of the test project's.
Build make_build(const Recipe& recipe, const Check& check);
/// Whether `transcript_of_success` has the very words that CMake would print, which it may not where some need quotes.
bool has_exact_transcript(const Call& call, const Check& check);
/// What try_compile prints for a check that builds with these messages.
std::string transcript_of_success(const Recipe& recipe, const Call& call, const Check& check,
                                  const std::string& compile_messages, const std::string& link_messages);

} // namespace buildprobe::cmake
