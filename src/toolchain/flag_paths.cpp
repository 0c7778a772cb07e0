// The paths within flags. Tools run in scratch folders, so a relative path must first be made to start at the user's
// folder; and the cache must know each place that a flag sends a tool to.
//
// For a known option the table says whether its argument is a path. Any other word, such as `libfoo.a` or a part of
// `-Wl,...`, is taken for a path only if such a file exists.
#include "base/files.hpp"
#include "base/host.hpp"
#include "toolchain/flags.hpp"

#include <utility>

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

std::string anchored_if_there(std::string_view word, const std::string& folder, bool may_be_bare_folder = false) {
  if (word.starts_with('-'))
    return std::string(word);
  const std::string path = anchored(word, folder);
  const FileState::Kind kind = file_state(path).kind;
  // A bare word, such as the `now` of `-z,now`, may be the name of a folder by chance.
  const bool is_folder = kind == FileState::Kind::folder && (may_be_bare_folder || contains(word, "/"));
  return kind == FileState::Kind::file || is_folder ? path : std::string(word);
}

/// Anchors an option's argument.
std::string anchor_argument(const OptionMatch& option, const std::string& argument, const std::string& folder) {
  if (is_always_path(option.argument))
    return anchored(argument, folder);
  if (option.argument == Argument::file || option.argument == Argument::forced_include)
    return anchored_if_there(argument, folder);
  return argument;
}

/// For a word that the table says nothing of: a file's name, or an option that assigns one.
std::string anchor_unknown_word(const std::string& word, const OptionMatch& option, const std::string& folder) {
  const std::size_t equals = word.find('=');
  if (!word.starts_with('-'))
    return anchored_if_there(word, folder);
  if (equals == std::string::npos)
    return word;
  const std::string name = word.substr(0, equals + 1);
  const std::string value = word.substr(name.size());
  // Values such as the `address` of -fsanitize= are mostly no paths, unless the name or the value looks like it. A map
  // such as -ffile-prefix-map=old=new is matched against text, and opens nothing.
  const bool is_unknown = option.name_length == 0 && name.starts_with("--");
  if (contains(value, "=") || !(assigns_file(word) || is_unknown || contains_any(value, {"/", "."})))
    return word;
  return name + anchored_if_there(value, folder, assigns_file(word) || is_unknown);
}

/// `option` is the row that the word fits.
std::string anchor_word(const std::string& word, const OptionMatch& option, const std::string& folder) {
  std::size_t name_length = option.name_length;
  if (name_length > 2 && word.substr(name_length).starts_with('='))
    ++name_length;
  const std::string name = word.substr(0, name_length);
  const std::string argument = word.substr(name_length);
  if (option.argument == Argument::unknown)
    return anchor_unknown_word(word, option, folder);
  if (option.dialect == DialectId::cl && option.argument != Argument::text && option.argument != Argument::definition) {
    // The word may as well be an absolute path that starts like the option, so only what exists is anchored.
    const std::string path = anchored(argument, folder);
    return file_state(path).kind == FileState::Kind::absent ? word : name + path;
  }
  // After `-isystem=`, as after `-I=`, the sign stands for the sysroot. After a long option it is only a separator.
  if (option.argument == Argument::include_folder && name.ends_with('=') && !name.starts_with("--"))
    return word;
  return name + anchor_argument(option, argument, folder);
}

/// Anchors the words that go to one tool, in their order, however they are wrapped and split on the way there.
class ArgumentStream {
public:
  ArgumentStream(Tool tool, const std::string& folder) : tool_(tool), folder_(folder) {}

  std::string anchor(const std::string& word) {
    if (const std::optional<OptionMatch> owner = std::exchange(awaits_argument_, std::nullopt))
      return anchor_argument(*owner, word, folder_);
    const OptionMatch option = option_of(word);
    if (option.takes_next_word(word)) {
      awaits_argument_ = option;
      return word;
    }
    // An option that we do not know may take the next word, and one that names a folder mostly says so.
    const bool follows_folder_option =
        std::exchange(may_await_folder_, option.name_length == 0 && names_folder_option(word));
    if (follows_folder_option && option.name_length == 0)
      return anchored_if_there(word, folder_, true);
    return anchor_word(word, option, folder_);
  }

private:
  OptionMatch option_of(const std::string& word) const {
    // The preprocessor, the compiler proper and the assembler spell their paths as the driver does.
    return tool_ == Tool::linker && !word.starts_with('@') ? find_linker_option(word) : find_option(word);
  }

  static bool names_folder_option(const std::string& word) {
    return word.starts_with('-') && !contains(word, "=") &&
           contains_any(word, {"dir", "path", "prefix", "system", "root"});
  }

  Tool tool_;
  const std::string& folder_;
  std::optional<OptionMatch> awaits_argument_;
  bool may_await_folder_ = false;
};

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

/// The words as the tools behind the driver get them: without `-Wl,` and `-Xlinker` around them.
Words unwrapped(const Words& given) {
  Words words;
  for (const std::string& word : given) {
    const OptionMatch option = find_option(word);
    if (option.argument != Argument::options)
      words.push_back(word);
    else if (word.size() > option.name_length)
      for (const std::string_view part : split(std::string_view(word).substr(option.name_length), ','))
        words.emplace_back(part);
  }
  return words;
}

bool looks_absolute(std::string_view word) { return word.starts_with('/') || (word.size() > 2 && word[1] == ':'); }

/// Returns false for an argument that is not one of the places that are told apart.
bool add_place(Argument argument, const std::string& value, NamedPlaces& places) {
  switch (argument) {
  case Argument::include_folder: places.include_folders.push_back(value); return true;
  case Argument::forced_include: places.forced_includes.push_back(value); return true;
  case Argument::run_path:
    places.paths.push_back(value); // GNU ld's -R also takes a file of symbols.
    [[fallthrough]];
  case Argument::library_folder: append(places.library_folders, split_search_path(value)); return true;
  case Argument::library: places.libraries.push_back(value); return true;
  case Argument::framework: places.uses_frameworks = true; return true;
  case Argument::sysroot: places.sysroot = value; return true;
  case Argument::file:
  case Argument::response_file: places.paths.push_back(value); return true;
  default: return false;
  }
}

} // namespace

Words anchor_paths(const Words& flags, const std::string& folder) {
  std::map<Tool, ArgumentStream> streams;
  const auto anchor_for = [&](Tool tool, const std::string& word) {
    return streams.try_emplace(tool, tool, folder).first->second.anchor(word);
  };
  Words result;
  for (const Words& group : group_flags(flags)) {
    const OptionMatch option = find_option(group.front());
    for (const std::string& word : group) {
      if (option.argument != Argument::options) {
        result.push_back(anchor_for(Tool::driver, word));
      } else if (option.next_word == NextWord::never) {
        // As in -Wl,-L,lib.
        Words parts;
        for (const std::string_view part : split(std::string_view(word).substr(option.name_length), ','))
          parts.push_back(anchor_for(option.tool, std::string(part)));
        result.push_back(word.substr(0, option.name_length) + join(parts, ","));
      } else {
        // As in -Xlinker -L -Xlinker lib. -z and -undefined are the linker's own words.
        result.push_back(word.starts_with("-X") && word == group.front() ? word : anchor_for(option.tool, word));
      }
    }
  }
  return result;
}

Words expand_linker_response_files(const Words& flags, const std::string& folder) {
  constexpr std::string_view passed = "-Wl,@";
  Words result;
  for (const Words& group : group_flags(flags)) {
    std::string file;
    if (group.size() == 1 && group[0].starts_with(passed) && !contains(group[0].substr(passed.size()), ","))
      file = group[0].substr(passed.size() - 1);
    else if (group.size() == 2 && group[0] == "-Xlinker")
      file = group[1];
    Words expanded;
    if (file.starts_with('@'))
      for (const std::string& word : expand_response_files({file}, folder))
        append(expanded, {"-Xlinker", word});
    const bool has_relative_paths = anchor_paths(expanded, folder) != expanded;
    append(result, has_relative_paths ? expanded : group);
  }
  return result;
}

Words expand_response_files(const Words& flags, const std::string& folder) {
  Words expanded;
  expand_into(expanded, flags, folder, 0);
  return expanded;
}

void add_named_places(const Words& given, NamedPlaces& places) {
  const Words words = unwrapped(given);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    OptionMatch option = find_option(word);
    if (const OptionMatch for_linker = find_linker_option(word); for_linker.name_length > option.name_length)
      option = for_linker;

    const bool is_separate = option.takes_next_word(word) && index + 1 < words.size();
    std::string value = is_separate ? words[index + 1] : word.substr(option.name_length);
    if (option.name_length > 2 && value.starts_with('='))
      value.erase(0, 1);
    if (add_place(option.argument, value, places))
      index += is_separate ? 1 : 0;
    else if (looks_absolute(word))
      places.paths.push_back(word);
    else if (const std::string assigned = word.substr(word.rfind('=') + 1); looks_absolute(assigned))
      places.paths.push_back(assigned);
  }
}

} // namespace buildprobe
