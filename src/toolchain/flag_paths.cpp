// The paths within flags. Tools run in scratch folders, so a relative path must first be made to start at the user's
// folder.
//
// For a known option the table says whether its argument is a path. Any other word, such as `libfoo.a` or a part of
// `-Wl,...`, is taken for a path only if such a file exists.
#include "base/files.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

/// Far deeper than any build nests them, so going past it means a cycle.
constexpr int max_response_file_depth = 16;

bool is_always_path(Argument argument) {
  return argument == Argument::include_folder || argument == Argument::library_folder ||
         argument == Argument::sysroot || argument == Argument::folder || argument == Argument::response_file;
}

std::string anchored(std::string_view path, const std::string& folder) {
  // `=` and `$SYSROOT` stand for the sysroot, and `@rpath` and its kin are the macOS loader's.
  if (path.empty() || starts_with_any(path, {"=", "$", "@", "/"}) || to_path(path).is_absolute())
    return std::string(path);
  if (path.starts_with("./"))
    path.remove_prefix(2);
  return folder + "/" + std::string(path);
}

std::string anchored_if_there(std::string_view word, const std::string& folder) {
  if (word.starts_with('-'))
    return std::string(word);
  const std::string path = anchored(word, folder);
  const FileState::Kind kind = file_state(path).kind;
  // A bare word, such as the `now` of `-z,now`, may be the name of a folder by chance.
  const bool is_path = kind == FileState::Kind::file || (kind == FileState::Kind::folder && contains(word, "/"));
  return is_path ? path : std::string(word);
}

std::string anchor_unknown_word(std::string_view word, const std::string& folder) {
  std::size_t start = 0;
  if (word.starts_with("-L"))
    start = 2;
  else if (assigns_file(word))
    start = word.find('=') + 1;
  return std::string(word.substr(0, start)) + anchored_if_there(word.substr(start), folder);
}

/// For a word such as `-Wl,-L,lib,--version-script=x`.
std::string anchor_option_list(const std::string& word, const std::string& folder) {
  Words parts;
  for (const std::string_view part : split(word, ',')) {
    const OptionMatch previous = find_linker_option(parts.empty() ? "" : parts.back());
    const bool is_run_path = previous.argument == Argument::run_path && previous.takes_next_word(parts.back());
    parts.push_back(is_run_path ? std::string(part) : anchor_unknown_word(part, folder));
  }
  return join(parts, ",");
}

std::string anchor_word(const std::string& word, const std::string& folder) {
  const OptionMatch option = find_option(word);
  const std::string argument = argument_of({word});
  const std::string name = word.substr(0, word.size() - argument.size());
  if (option.argument == Argument::options)
    return anchor_option_list(word, folder);
  if (option.argument == Argument::text || option.argument == Argument::definition)
    return word;
  if (option.dialect == DialectId::cl && option.argument != Argument::unknown) {
    // The word may as well be an absolute path that starts like the option, so only what exists is anchored.
    const std::string path = anchored(argument, folder);
    return file_state(path).kind == FileState::Kind::absent ? word : name + path;
  }
  // After `-isystem=`, as after `-I=`, the sign stands for the sysroot.
  if (option.argument == Argument::include_folder && name.ends_with('='))
    return word;
  if (is_always_path(option.argument))
    return name + anchored(argument, folder);
  if (option.argument == Argument::file || option.argument == Argument::forced_include)
    return name + anchored_if_there(argument, folder);
  return anchor_unknown_word(word, folder);
}

void anchor_group(Words& group, const std::string& folder) {
  const Argument argument = find_option(group.front()).argument;
  if (group.size() == 1)
    group.front() = anchor_word(group.front(), folder);
  else if (is_always_path(argument))
    group.back() = anchored(group.back(), folder);
  else if (argument == Argument::file || argument == Argument::forced_include || group.front() == "-Xlinker")
    group.back() = anchored_if_there(group.back(), folder);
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

Words anchor_paths(const Words& flags, const std::string& folder) {
  Words result;
  for (Words group : group_flags(flags)) {
    anchor_group(group, folder);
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
