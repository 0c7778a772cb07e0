#pragma once

#include "model/toolchain.hpp"

#include <functional>

// What the user's flags mean, in any dialect.
namespace buildprobe {

enum class FlagRole {
  other,
  enables_warning, ///< -Wall, -pedantic, /W4
  hides_warning,   ///< -w, -Wno-shadow, -Qunused-arguments
  makes_errors,    ///< -Werror, -pedantic-errors, /WX, -Wl,--fatal-warnings
  standard,        ///< -std=c99, -ansi
  optimisation,    ///< -O2
  link_time_optimisation,
  sanitizer,
  allows_undefined,  ///< -undefined dynamic_lookup, --unresolved-symbols=ignore-all
  selects_toolchain, ///< --target=, --sysroot, -arch, -B, -m32, -fuse-ld=
  library,           ///< -lm, libfoo.a
};

/// Keeps each flag with its separate argument, as in {"-isystem", "/x"} or {"-Xlinker", "-z", "-Xlinker", "now"}.
std::vector<Words> group_flags(const Words& flags);
FlagRole role_of(const Words& group);
bool has_role(const Words& flags, FlagRole role);
Words without_roles(const Words& flags, std::initializer_list<FlagRole> roles);
Words filter_flags(const Words& flags, const std::function<bool(const Words& group)>& keep);
/// Appends the flags of `more`, each with its argument, that `flags` lacks.
void append_new_flags(Words& flags, const Words& more);

/// Makes relative paths in flags start at `folder`, so that they mean the same in a scratch or build folder.
Words anchor_paths(const Words& flags, const std::string& folder);
/// Replaces each readable `@file` by its words.
Words expand_response_files(const Words& flags, const std::string& folder);

} // namespace buildprobe
