// The paths within flags. Tools run in scratch folders, so a relative path must first be made to start at the user's
// folder.
//
// For a known option the table says whether its argument is a path. Any other word, such as `libfoo.a` or a part of
// `-Wl,...`, is taken for a path only if such a file exists.
#include "base/files.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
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

/// The group as it is, unless it hands a tool a response file that would read otherwise in another folder.
Words with_response_files_expanded(const Words& group, const std::string& folder) {
  static const std::map<Tool, std::string> passing_options{
      {Tool::preprocessor, "-Xpreprocessor"}, {Tool::assembler, "-Xassembler"}, {Tool::linker, "-Xlinker"}};
  const OptionMatch option = find_option(group.front());
  const auto passing = passing_options.find(option.tool);
  if (option.argument != Argument::options || passing == passing_options.end() || !contains(group.back(), "@"))
    return group;
  Words words{group.back()};
  if (group.size() == 1) {
    const auto parts = split(std::string_view(group.front()).substr(option.name_length), ',');
    words.assign(parts.begin(), parts.end());
  }
  const auto is_nested = [&](const std::string& word) {
    return word.starts_with('@') && contains(read_file(to_path(anchored(word.substr(1), folder))).value_or(""), "@");
  };
  const Words inner = expand_response_files(words, folder);
  Words expanded;
  for (const std::string& word : inner)
    append(expanded, {passing->second, word});
  const bool depends_on_folder =
      anchor_paths(expanded, folder) != expanded || std::any_of(words.begin(), words.end(), is_nested);
  return inner != words && depends_on_folder ? expanded : group;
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

Words expand_tool_response_files(const Words& flags, const std::string& folder) {
  if (std::none_of(flags.begin(), flags.end(), [](const std::string& flag) { return contains(flag, "@"); }))
    return flags;
  Words result;
  for (const Words& group : group_flags(flags))
    append(result, with_response_files_expanded(group, folder));
  return result;
}

Words expand_response_files(const Words& flags, const std::string& folder) {
  Words expanded;
  expand_into(expanded, flags, folder, 0);
  return expanded;
}

} // namespace buildprobe
