#include "toolchain/flags.hpp"

#include "base/files.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr int max_response_file_depth = 16;

bool takes_path_argument(std::string_view flag) {
  return is_one_of(flag, {"-I", "-L", "-B", "-F", "-isystem", "-iquote", "-idirafter", "-iframework", "-isysroot",
                          "--sysroot", "-imsvc", "/imsvc", "/I", "/winsysroot", "-resource-dir", "-gcc-toolchain"});
}

bool takes_argument(std::string_view flag) {
  return takes_path_argument(flag) ||
         is_one_of(flag, {"-D",
                          "-U",
                          "-T",
                          "-l",
                          "-u",
                          "-x",
                          "-z",
                          "-include",
                          "-imacros",
                          "-include-pch",
                          "-iprefix",
                          "-iwithprefix",
                          "-iwithsysroot",
                          "-target",
                          "-arch",
                          "-framework",
                          "-undefined",
                          "-rpath",
                          "-mllvm",
                          "--param",
                          "--config",
                          "-specs",
                          "-ccbin",
                          "-gencode",
                          "/D",
                          "/FI"}) ||
         (flag.starts_with("-X") && flag.size() > 2 && !contains(flag, "="));
}

bool linker_option_takes_argument(std::string_view option) {
  return is_one_of(option, {"-z", "-rpath", "-rpath-link", "-undefined", "-T", "-L", "-u", "-U", "-framework"});
}

/// The options that a group hands to the linker, separated by commas; empty if it is for another tool.
std::string linker_options(const Words& group) {
  if (group[0].starts_with("-Wl,"))
    return group[0].substr(4);
  Words options;
  if (is_one_of(group[0], {"-Xlinker", "-undefined", "-z"}))
    std::copy_if(group.begin(), group.end(), std::back_inserter(options),
                 [](const std::string& word) { return word != "-Xlinker"; });
  return join(options, ",");
}

FlagRole role_of_linker_options(const std::string& options) {
  if (is_one_of(options, {"--fatal-warnings", "-fatal_warnings"}))
    return FlagRole::makes_errors;
  if (is_one_of(options, {"-w", "--no-warnings"}))
    return FlagRole::hides_warning;
  if (contains_any(options, {"dynamic_lookup", "-undefined,suppress", "-undefined,warning",
                             "-unresolved-symbols=ignore", "-warn-unresolved-symbols", "-noinhibit-exec"}))
    return FlagRole::allows_undefined;
  return options.starts_with("-l") || contains(options, ",-l") || options.ends_with(".a") ? FlagRole::library
                                                                                          : FlagRole::other;
}

FlagRole role_of_warning(std::string_view flag) {
  if (flag.starts_with("-Werror") || is_one_of(flag, {"-pedantic-errors", "-Wfatal-errors", "-WX", "/WX"}))
    return FlagRole::makes_errors;
  if (starts_with_any(flag, {"-Wno-", "/wd", "-wd"}) || is_one_of(flag, {"-w", "/w", "/W0", "-Qunused-arguments"}))
    return FlagRole::hides_warning;
  // These reshape or bury messages, which hides them from us as well.
  if (starts_with_any(flag, {"-fdiagnostics-format=", "-fmessage-length=", "-fmax-errors="}) || flag == "-v")
    return FlagRole::hides_warning;
  if (starts_with_any(flag, {"-Wa,", "-Wp,"}))
    return FlagRole::other;
  const bool enables = flag.starts_with("-W") || is_one_of(flag, {"-pedantic", "/W1", "/W2", "/W3", "/W4", "/Wall"});
  return enables ? FlagRole::enables_warning : FlagRole::other;
}

std::string anchored(std::string_view path, const std::string& folder) {
  if (path.empty() || starts_with_any(path, {"=", "$", "@", "/"}) || to_path(path).is_absolute())
    return std::string(path);
  return folder + "/" + std::string(path.starts_with("./") ? path.substr(2) : path);
}

/// For places where a word may or may not be a path.
std::string anchored_if_there(std::string_view word, const std::string& folder) {
  if (word.starts_with('-'))
    return std::string(word);
  const std::string path = anchored(word, folder);
  const FileState::Kind kind = file_state(path).kind;
  const bool is_path = kind == FileState::Kind::file || (kind == FileState::Kind::folder && contains(word, "/"));
  return is_path ? path : std::string(word);
}

std::string anchor_word(const std::string& word, const std::string& folder) {
  if (word == "-I-")
    return word;
  for (const std::string_view prefix : {"-I", "-L", "-B", "-F", "-isystem", "-iquote", "-idirafter", "-isysroot",
                                        "--sysroot=", "--gcc-toolchain=", "--gcc-install-dir=", "@"})
    if (word.starts_with(prefix) && !is_one_of(word, {"-Bsymbolic", "-Bstatic", "-Bdynamic"}) &&
        !starts_with_any(word, {"-LIBPATH", "-LD", "-FI", "-FS", "-Fo", "-Fe", "-Fd", "-FC"}))
      return std::string(prefix) + anchored(word.substr(prefix.size()), folder);
  // Spelt for cl, an option looks like an absolute path, so only what exists is taken for a relative one.
  for (const std::string_view prefix : {"/i", "/fi", "/libpath:", "-libpath:", "/imsvc", "-imsvc", "/external:i"})
    if (word.size() > prefix.size() && to_lower(word).starts_with(prefix))
      if (const std::string rest = word.substr(prefix.size());
          file_state(anchored(rest, folder)).kind != FileState::Kind::absent)
        return word.substr(0, prefix.size()) + anchored(rest, folder);
  if (starts_with_any(word, {"-D", "-U"}))
    return word;
  Words parts;
  for (const std::string_view part : word.starts_with("-W") ? split(word, ',') : std::vector<std::string_view>{word}) {
    const bool names_file = contains_any(part, {"specs=", "script=", "list=", "plugin=", "config=", "-use=", "path="});
    const std::size_t start = part.starts_with("-L") ? 2 : names_file ? part.find('=') + 1 : 0;
    // A run path is read when the program starts, not by the tools.
    const bool is_run_path = !parts.empty() && is_one_of(parts.back(), {"-rpath", "-R"});
    parts.push_back(is_run_path ? std::string(part)
                                : std::string(part.substr(0, start)) + anchored_if_there(part.substr(start), folder));
  }
  return join(parts, ",");
}

void expand_into(Words& expanded, const Words& flags, const std::string& folder, int depth) {
  for (const std::string& flag : flags) {
    const std::string path = flag.starts_with('@') ? anchored(flag.substr(1), folder) : "";
    if (path.empty() || file_state(path).kind != FileState::Kind::file) {
      expanded.push_back(flag);
      continue;
    }
    if (depth == max_response_file_depth)
      throw InputError({path, 0}, "response files name each other in a cycle");
    expand_into(expanded, split_words(read_text_file(to_path(path)), {path, 0}), folder, depth + 1);
  }
}

} // namespace

std::vector<Words> group_flags(const Words& flags) {
  std::vector<Words> groups;
  for (std::size_t index = 0; index < flags.size();) {
    std::size_t length = takes_argument(flags[index]) ? 2 : 1;
    if (index + 3 < flags.size() && flags[index] == "-Xlinker" && flags[index + 2] == "-Xlinker" &&
        linker_option_takes_argument(flags[index + 1]))
      length = 4;
    else if (index + 1 < flags.size() && flags[index].starts_with("-Wl,") && flags[index + 1].starts_with("-Wl,") &&
             linker_option_takes_argument(flags[index].substr(4)))
      length = 2;
    Words& group = groups.emplace_back();
    for (; length > 0 && index < flags.size(); --length)
      group.push_back(flags[index++]);
  }
  return groups;
}

FlagRole role_of(const Words& group) {
  const std::string& flag = group.front();
  if (std::string options = linker_options(group); !options.empty()) {
    if (flag.starts_with("-Wl,") && group.size() == 2)
      options += group[1].substr(3);
    return role_of_linker_options(options);
  }
  if (const FlagRole role = role_of_warning(flag); role != FlagRole::other)
    return role;
  if (starts_with_any(flag, {"-std=", "--std=", "/std:", "-std:"}) || flag == "-ansi")
    return FlagRole::standard;
  if (flag.starts_with("-O") || is_one_of(flag, {"/O1", "/O2", "/Od", "/Os", "/Ox"}))
    return FlagRole::optimisation;
  if (starts_with_any(flag, {"-flto", "-fwhole-program", "-fvirtual-function-elimination"}) ||
      is_one_of(flag, {"/GL", "-GL", "-ffat-lto-objects", "-fno-fat-lto-objects"}))
    return FlagRole::link_time_optimisation;
  if (starts_with_any(flag, {"-fsanitize", "-fno-sanitize", "/fsanitize"}) ||
      (starts_with_any(flag, {"-static-lib", "-shared-lib"}) && flag.ends_with("san")))
    return FlagRole::sanitizer;
  if (is_one_of(to_lower(flag), {"/force", "/force:unresolved"}))
    return FlagRole::allows_undefined;
  if (starts_with_any(flag, {"--target=", "--sysroot", "-isysroot", "-B", "-fuse-ld=", "--ld-path=", "--gcc-", "-specs",
                             "--specs", "-mabi=", "-mfloat-abi=", "--driver-mode=", "/winsysroot"}) ||
      is_one_of(flag, {"-target", "-arch", "-m32", "-m64", "-mx32", "-ccbin"}))
    return FlagRole::selects_toolchain;
  const bool is_library_file = flag.ends_with(".a") || flag.ends_with(".so") || contains(flag, ".so.") ||
                               flag.ends_with(".lib") || flag.ends_with(".dylib") || flag.ends_with(".o");
  return flag.starts_with("-l") || flag == "-framework" || (is_library_file && !flag.starts_with('-'))
             ? FlagRole::library
             : FlagRole::other;
}

bool has_role(const Words& flags, FlagRole role) { return without_roles(flags, {role}).size() != flags.size(); }

Words without_roles(const Words& flags, std::initializer_list<FlagRole> roles) {
  return filter_flags(
      flags, [&](const Words& group) { return std::find(roles.begin(), roles.end(), role_of(group)) == roles.end(); });
}

Words filter_flags(const Words& flags, const std::function<bool(const Words& group)>& keep) {
  Words kept;
  for (const Words& group : group_flags(flags))
    if (keep(group))
      append(kept, group);
  return kept;
}

void append_new_flags(Words& flags, const Words& more) {
  const std::vector<Words> present = group_flags(flags);
  append(flags, filter_flags(more, [&](const Words& group) {
           return std::find(present.begin(), present.end(), group) == present.end();
         }));
}

Words anchor_paths(const Words& flags, const std::string& folder) {
  Words result;
  for (Words group : group_flags(flags)) {
    if (group.size() == 1)
      group[0] = anchor_word(group[0], folder);
    else if (takes_path_argument(group[0]))
      group[1] = anchored(group[1], folder);
    else if (is_one_of(group[0],
                       {"-include", "-imacros", "-include-pch", "-T", "-specs", "--config", "-Xlinker", "/FI"}))
      group.back() = anchored_if_there(group.back(), folder);
    append(result, group);
  }
  return result;
}

Words expand_response_files(const Words& flags, const std::string& folder) {
  Words expanded;
  expand_into(expanded, flags, folder, 0);
  return expanded;
}

} // namespace buildprobe
