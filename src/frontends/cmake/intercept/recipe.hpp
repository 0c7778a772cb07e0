#pragma once

#include "frontends/cmake/intercept/test_project.hpp"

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

/// CMake code that builds the test project, leaving its output in `_buildprobe_output`. `include` is the file that
/// puts the recorder in front of each command.
std::string learning_code(const Call& call, const TestProject& project, const Request& request,
                          const fs::path& include);
/// How the recorder in this folder is called.
std::string recorder_command(const fs::path& exchange);
/// `recorded` is what the recorder wrote, and `launcher` how it was called.
Recipe make_recipe(const TestProject& project, const Request& request, std::string_view recorded,
                   std::string_view output, const std::string& launcher, const std::string& build_folder);

/// With the folders' names replaced, by `Folders::portable` or `Folders::local`.
Recipe respelt(Recipe recipe, const Folders& folders, std::string (Folders::*respell)(std::string_view) const);
std::string encode_recipe(const Recipe& recipe);
std::optional<Recipe> decode_recipe(std::string_view bytes);

/// Throws NotUnderstood if the flags would name a file by a relative path when used in this folder.
void require_no_paths_from(const std::string& folder, const Words& flags);
/// The check that CMake would build in `context`. Throws NotUnderstood unless the recipe is one compile and one link
/// that need no file of the test project's.
Check make_check(const Recipe& recipe, const TestProject& project, const Folders& folders,
                 const WorkingContext& context);
/// That of the programs that it links: ".exe" or none.
std::string program_suffix(const Recipe& recipe);
/// Whether `transcript_of_success` has the very words that CMake would print, which it may not where some need quotes.
bool has_exact_transcript(const Call& call, const TestProject& project);
/// What try_compile prints for a check that builds with these messages.
std::string transcript_of_success(const Recipe& recipe, const Call& call, const TestProject& project,
                                  const std::string& compile_messages, const std::string& link_messages);

} // namespace buildprobe::cmake
