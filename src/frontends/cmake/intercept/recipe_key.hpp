#pragma once

#include "frontends/cmake/intercept/test_project.hpp"

// What a try_compile depends on besides its arguments, and so when a recipe may be used again.
//
// CMake forwards dozens of variables and policies into its test project, and a toolchain file may read anything. All
// that is known to matter is sent with each call and goes into the key. Where something unknown may matter, the recipe
// gets a shorter life rather than a longer key.
namespace buildprobe::cmake {

/// The variables and the policies that CMake sends with each call.
Words reported_variables();
Words reported_policies();
/// The environment variables that compilers, linkers and CMake's test projects are known to read.
Words watched_environment();
/// The variables that choose the language of messages, in their order of precedence.
const Words& locale_environment();

struct RecipeKey {
  /// Equal keys mean equal command lines, but for the parts that a `TestProject` holds.
  std::string digest;
  enum class Life { one_call, one_configure, lasting } life = Life::lasting;
  /// The call alone names the build folder, and the recipe holds for any other with that name replaced.
  bool movable = false;
};

/// `environment` has the names and values of the variables that CMake's test projects may read.
RecipeKey recipe_key(const Call& call, const TestProject& project, const Request& request, const Words& environment,
                     const std::string& build_folder);

} // namespace buildprobe::cmake
