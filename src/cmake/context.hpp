#pragma once

#include "cmake/check.hpp"

// What a try_compile depends on besides its arguments.
namespace buildprobe::cmake {

/// The variables and the policies that CMake sends with each call.
Words reported_variables();
Words reported_policies();
/// The environment variables that compilers, linkers and CMake's test projects are known to read.
Words watched_environment();
/// The variables that choose the language of messages, in their order of precedence.
const Words& locale_environment();

struct RecipeKey {
  /// Equal keys mean equal command lines, but for the parts that a `Check` holds.
  std::string digest;
  enum class Life { one_call, one_configure, lasting } life = Life::lasting;
};

/// `environment` is a digest of the variables in CMake's environment that its test projects may read.
RecipeKey recipe_key(const Call& call, const Check& check, const Request& request, const std::string& environment);

} // namespace buildprobe::cmake
