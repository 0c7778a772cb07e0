#include "toolchain/flags.hpp"

#include "toolchain/compilers.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::string_view to_linker = "-Wl,";

bool linker_takes_next_word(std::string_view option) { return find_linker_option(option).takes_next_word(option); }

/// How many words the group at the front of `flags` has.
std::size_t group_length(std::span<const std::string> flags) {
  // A linker's option and its argument may each be passed on separately.
  if (flags.size() >= 4 && flags[0] == "-Xlinker" && flags[2] == "-Xlinker" && linker_takes_next_word(flags[1]))
    return 4;
  if (flags.size() >= 2 && flags[0].starts_with(to_linker) && flags[1].starts_with(to_linker))
    return linker_takes_next_word(flags[0].substr(to_linker.size())) ? 2 : 1;
  return flags.size() >= 2 && find_option(flags[0]).takes_next_word(flags[0]) ? 2 : 1;
}

/// What a group hands to the linker, separated by commas.
std::string options_for_linker(const Words& group) {
  Words options;
  for (const std::string& word : group)
    if (word != "-Xlinker")
      options.push_back(word.substr(word.starts_with(to_linker) ? to_linker.size() : 0));
  return join(options, ",");
}

FlagRole role_of_linker_options(std::string_view options) {
  // A flag of these two roles gets dropped whole, so it must hold nothing else.
  const FlagRole whole = find_linker_option(options).role;
  if (whole == FlagRole::makes_errors || whole == FlagRole::hides_warning)
    return whole;
  FlagRole role = options.ends_with(".a") ? FlagRole::library : FlagRole::other;
  for (const std::string_view part : split(options, ',')) {
    const std::string_view from_here = options.substr(static_cast<std::size_t>(part.data() - options.data()));
    const FlagRole own = find_linker_option(from_here).role;
    if (own == FlagRole::allows_undefined)
      return own;
    if (own == FlagRole::library)
      role = own;
  }
  return role;
}

bool is_library_file(std::string_view word) {
  const auto is_suffix = [&](std::string_view suffix) { return word.ends_with(suffix); };
  const auto suffixes = {".a", ".so", ".lib", ".dylib", ".o"};
  return !word.starts_with('-') && (contains(word, ".so.") || std::any_of(suffixes.begin(), suffixes.end(), is_suffix));
}

bool any_option(const Words& flags, const std::function<bool(const OptionMatch&)>& test) {
  return std::any_of(flags.begin(), flags.end(), [&](const std::string& word) { return test(find_option(word)); });
}

} // namespace

std::vector<Words> group_flags(const Words& flags) {
  std::vector<Words> groups;
  for (std::span rest(flags); !rest.empty(); rest = rest.subspan(groups.back().size())) {
    const auto group = rest.first(group_length(rest));
    groups.emplace_back(group.begin(), group.end());
  }
  return groups;
}

Words filter_flags(const Words& flags, const std::function<bool(const Words& group)>& keep) {
  Words kept, group; // One group's memory serves for all, since every check's flags come through here many times.
  for (std::span rest(flags); !rest.empty(); rest = rest.subspan(group.size())) {
    const auto words = rest.first(group_length(rest));
    group.assign(words.begin(), words.end());
    if (keep(group))
      kept.insert(kept.end(), words.begin(), words.end());
  }
  return kept;
}

void append_new_flags(Words& flags, const Words& more) {
  const std::vector<Words> present = group_flags(flags);
  append(flags, filter_flags(more, [&](const Words& group) {
           return std::find(present.begin(), present.end(), group) == present.end();
         }));
}

FlagRole role_of(const Words& group) {
  const OptionMatch option = find_option(group.front());
  if (option.tool == Tool::linker && option.argument == Argument::options)
    return role_of_linker_options(options_for_linker(group));
  // An absolute path can look like an option of cl's.
  if (option.role == FlagRole::other && is_library_file(group.front()))
    return FlagRole::library;
  return option.role;
}

bool has_role(const Words& flags, FlagRole role) {
  return !filter_flags(flags, [&](const Words& group) { return role_of(group) == role; }).empty();
}

Words without_roles(const Words& flags, std::initializer_list<FlagRole> roles) {
  return filter_flags(
      flags, [&](const Words& group) { return std::find(roles.begin(), roles.end(), role_of(group)) == roles.end(); });
}

Words toolchain_flags(const Words& flags) {
  return filter_flags(flags, [](const Words& group) { return role_of(group) == FlagRole::selects_toolchain; });
}

// These two look at each word, and so also see an option behind -Xclang or -Xpreprocessor.
bool has_trait(const Words& flags, OptionTrait trait) {
  return any_option(flags, [&](const OptionMatch& option) { return option.has(trait); });
}

bool has_argument(const Words& flags, Argument argument) {
  return any_option(flags, [&](const OptionMatch& option) { return option.argument == argument; });
}

std::string argument_of(const Words& group) {
  if (group.size() > 1)
    return group.back();
  const std::size_t name_length = find_option(group.front()).name_length;
  const std::string rest = group.front().substr(name_length);
  // After a one-letter option, as in -I=/include, the sign is part of the path and stands for the sysroot.
  return name_length > 2 && rest.starts_with('=') ? rest.substr(1) : rest;
}

Sharing sharing_of(const Words& group, const Compiler& compiler, const Words& neighbours) {
  const std::string& flag = group.front();
  const Sharing listed = find_option(flag).sharing;
  if (group.size() > 1 || !info_of(compiler).has_gnu_driver || listed == Sharing::dependent_warning)
    return Sharing::alone;
  if (listed == Sharing::alone || listed == Sharing::code)
    return listed;

  // Anything but a warning's plain name may be another option that starts with -W.
  const std::string_view name = std::string_view(flag).substr(0, flag.find('=')).substr(2);
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-") != std::string::npos)
    return Sharing::alone;
  const bool has_value = contains(flag, "=");
  if (warns_of_command_line(flag) || (has_value && !info_of(compiler).checks_every_warning_value))
    return Sharing::alone;
  if (listed == Sharing::silencer)
    return may_hide_complaints(flag) ? Sharing::alone : listed;
  const auto is_dependent = [](const OptionMatch& option) { return option.sharing == Sharing::dependent_warning; };
  if (listed == Sharing::warning_group && any_option(neighbours, is_dependent))
    return Sharing::alone;
  return has_value ? Sharing::warning_level : Sharing::warning;
}

bool leaves_plan_alone(const Words& group, const Target& target) {
  // `native` is whatever CPU this is today, and a path that starts with = or $SYSROOT is the driver's to complete.
  const bool follows_sysroot =
      contains_any(group.back(), {"=", "$"}) && find_option(group.front()).argument == Argument::include_folder;
  if (contains(group.front(), "native") || follows_sysroot)
    return false;
  // Clang ends an optimised link for WebAssembly with wasm-opt, if it finds one.
  if (target.arch.starts_with("wasm") && role_of(group) == FlagRole::optimisation)
    return false;
  switch (find_option(group.front()).plan) {
  case PlanEffect::none: return true;
  case PlanEffect::none_on_hosted_targets:
    return !is_one_of(target.os, {"none", "windows"}) &&
           is_one_of(target.arch, {"x86", "x86_64", "aarch64", "ppc64le", "s390x"});
  case PlanEffect::none_with_glibc: return target.libc == "glibc";
  default: return false;
  }
}

bool is_only_for_compiles(const Words& group) {
  const OptionMatch option = find_option(group.front());
  const bool is_warning = option.tool == Tool::compiler && option.role != FlagRole::other;
  // A word that starts like cl's /D may be the absolute path of a library.
  const bool is_definition = option.argument == Argument::definition && option.dialect == DialectId::gnu;
  return is_definition || (is_warning && !warns_of_command_line(group.front()));
}

} // namespace buildprobe
