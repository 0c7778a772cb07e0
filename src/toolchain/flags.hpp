#pragma once

#include "toolchain/options.hpp"

#include <functional>

// What a list of flags means, by the table in options.hpp. A "group" is one flag with its separate argument, such as
// {"-isystem", "/x"} or {"-Xlinker", "-z", "-Xlinker", "now"}: the unit that may be dropped or moved.
namespace buildprobe {

std::vector<Words> group_flags(const Words& flags);
Words filter_flags(const Words& flags, const std::function<bool(const Words& group)>& keep);
/// Appends the flags of `more`, each with its argument, that `flags` lacks.
void append_new_flags(Words& flags, const Words& more);

FlagRole role_of(const Words& group);
bool has_role(const Words& flags, FlagRole role);
Words without_roles(const Words& flags, std::initializer_list<FlagRole> roles);
/// Those that choose the target, the tools or their folders.
Words toolchain_flags(const Words& flags);
bool has_trait(const Words& flags, OptionTrait trait);
bool has_argument(const Words& flags, Argument argument);
/// What follows the option's name, in the same word or the next.
std::string argument_of(const Words& group);

/// How a flag under test may share a command with others, when `neighbours` are in it whatever the batch. Never
/// `warning_group` or `dependent_warning`, which the neighbours decide.
Sharing sharing_of(const Words& group, const Compiler& compiler, const Words& neighbours);
/// Whether a flag is known to leave the driver's choice of tools, folders and libraries alone, but for the places that
/// it names itself.
bool leaves_plan_alone(const Words& group, const Target& target);
/// Whether the driver does the same in a link without this flag, unless it optimises there.
bool is_only_for_compiles(const Words& group);

/// Makes relative paths in flags start at `folder`, so that they mean the same in a scratch or build folder.
Words anchor_paths(const Words& flags, const std::string& folder);
/// Replaces each readable `@file` by its words.
Words expand_response_files(const Words& flags, const std::string& folder);
/// The same for a `-Wl,@file` that holds a relative path, so that it can be anchored.
Words expand_linker_response_files(const Words& flags, const std::string& folder);

/// The places that a command line sends the tools to.
struct NamedPlaces {
  Words include_folders, forced_includes;
  Words library_folders, libraries;
  Words paths; ///< All other words, and parts of words, that look like absolute paths.
  std::string sysroot;
  bool uses_frameworks = false;
};
/// `words` are the arguments of a driver, or of a tool that it runs.
void add_named_places(const Words& words, NamedPlaces& places);

} // namespace buildprobe
