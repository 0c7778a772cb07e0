// The tools behind a driver have options of their own, and far too many to list. So the tables here hold only those
// that may be cached past although they name something that exists. A row that is missing costs time, never an answer.
#include "toolchain/named_places.hpp"

#include "base/files.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace buildprobe {
namespace {

/// For one command, nested ones included. It also ends a cycle.
constexpr int most_response_files = 64;

/// What a tool does with an option's argument.
enum class ArgumentUse {
  text, ///< It reads no file of that name.
  definition,
  include_folder,
  forced_include,
  library_folder,
  search_path,
  folder_or_symbols,
  library,
  link_input,
  data_file,
  plugin,
  plugin_folder,
  plugin_option,
  sysroot,
  emulation,
  not_followed, ///< With or without an argument, it makes the tool read what we cannot foresee.
};

/// Names are separated by spaces and lack their dashes. The argument follows `=` or is the next word; after a name that
/// ends in `*` it may also follow at once.
struct UseRow {
  ArgumentUse use;
  std::string_view names;
};

constexpr UseRow compiler_rows[] = {
    {ArgumentUse::definition, "D*"},
    {ArgumentUse::include_folder,
     "I* isystem* iquote* idirafter* internal-isystem internal-externc-isystem c-isystem "
     "cxx-isystem objc-isystem objcxx-isystem internal-iframework embed-dir include-directory "
     "include-directory-after fintrinsic-modules-path"},
    // The folders that these make up are among those that the compiler lists.
    {ArgumentUse::text, "iprefix* iwithprefix* iwithprefixbefore* iwithsysroot* isysroot* sysroot resource-dir"},
    {ArgumentUse::text, "U* o dumpdir dumpbase debug-prefix-map fdebug-prefix-map ffile-prefix-map fmacro-prefix-map "
                        "fprofile-prefix-map fcoverage-prefix-map fdebug-compilation-dir fcoverage-compilation-dir"},
    // nvcc's device linker is given the folders of the link that follows it, and the host's compiler.
    {ArgumentUse::text, "L* host-ccbin"},
    {ArgumentUse::forced_include, "include* imacros* fpre-include"},
    {ArgumentUse::data_file,
     "fprofile-instrument-use-path fprofile-sample-use fprofile-list fsanitize-ignorelist "
     "fsanitize-system-ignorelist fsanitize-blacklist fsanitize-system-blacklist fdepfile-entry "
     "mlink-builtin-bitcode"},
    {ArgumentUse::plugin, "fplugin fpass-plugin load"},
    {ArgumentUse::plugin_folder, "iplugindir"},
    // Clang checks the sources of a precompiled header, and modules are found by maps beside any header.
    {ArgumentUse::not_followed, "include-pch fmodules fmodules-ts fmodule-header fimplicit-module-maps fmodule-mapper"},
    // Fortran's modules would be written outside the scratch folder, or an INCLUDE could run over several lines.
    {ArgumentUse::not_followed, "J* module-dir module-suffix fdec fdec-include"},
};

constexpr UseRow linker_rows[] = {
    {ArgumentUse::library_folder, "L* library-path"},
    {ArgumentUse::search_path, "rpath rpath-link Y*"},
    {ArgumentUse::folder_or_symbols, "R* just-symbols"},
    {ArgumentUse::library, "l* library"},
    {ArgumentUse::link_input, "T* script dT default-script"},
    {ArgumentUse::data_file, "version-script dynamic-list retain-symbols-file export-dynamic-symbol-list lto_library"},
    {ArgumentUse::plugin, "plugin load-pass-plugin"},
    {ArgumentUse::plugin_option, "plugin-opt"},
    {ArgumentUse::sysroot, "sysroot syslibroot"},
    {ArgumentUse::emulation, "m"},
    {ArgumentUse::text, "o z u e soname install_name dynamic-linker hash-style defsym wrap undefined trace-symbol"},
    // These search by rules of their own, or choose another linker.
    {ArgumentUse::not_followed,
     "framework weak_framework needed_framework reexport_framework weak-l* needed-l* reexport-l* "
     "hidden-l* upward-l* c mri-script chroot remap-inputs remap-inputs-file fuse-ld"},
};

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

class UseTable {
public:
  struct Match {
    ArgumentUse use;
    std::optional<std::string> argument; ///< Nothing if it is the next word.
  };

  explicit UseTable(std::span<const UseRow> rows) {
    for (const UseRow& row : rows)
      for (std::string_view name : split(row.names, ' ')) {
        if (name.ends_with('*')) {
          name.remove_suffix(1);
          prefixes_.emplace_back(name, row.use);
        }
        names_[name] = row.use;
      }
    std::sort(prefixes_.rbegin(), prefixes_.rend()); // Of two that fit, the longer comes first.
  }

  std::optional<Match> find(std::string_view word) const {
    const std::string_view option = without_dashes(word);
    const std::string_view name = option.substr(0, option.find('='));
    const auto named = names_.find(name);
    if (named != names_.end() && name == option)
      return Match{named->second, std::nullopt};
    // After one letter, as in -L=/lib, the sign is part of the path and stands for the sysroot.
    if (named != names_.end() && name.size() > 1)
      return Match{named->second, std::string(option.substr(name.size() + 1))};
    for (const auto& [prefix, use] : prefixes_)
      if (word.substr(1).starts_with(prefix))
        return Match{use, std::string(option.substr(prefix.size()))};
    return std::nullopt;
  }

  /// GNU's linkers take any start of an option's name for the option.
  bool may_abbreviate(std::string_view word) const {
    const std::string_view name = without_dashes(word.substr(0, word.find('=')));
    const auto next = names_.upper_bound(name);
    return word.starts_with("--") && next != names_.end() && next->first.starts_with(name) && is_searched(next->second);
  }

private:
  static bool is_searched(ArgumentUse use) { return use == ArgumentUse::library || use == ArgumentUse::library_folder; }

  std::map<std::string_view, ArgumentUse> names_;
  std::vector<std::pair<std::string_view, ArgumentUse>> prefixes_;
};

bool looks_absolute(std::string_view word) { return word.starts_with('/') || (word.size() > 2 && word[1] == ':'); }

class CommandReader {
public:
  CommandReader(Tool tool, const ReadResponseFile& read, NamedPlaces& places)
      : is_linker_(tool == Tool::linker), read_(read), places_(places) {}

  void add(const Words& given) {
    static const UseTable compiler_table(compiler_rows), linker_table(linker_rows);
    const UseTable& table = is_linker_ ? linker_table : compiler_table;
    Words words;
    expand(given, words);
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      if (!word.starts_with('-')) {
        add_operand(word);
        continue;
      }
      const std::optional<UseTable::Match> match = table.find(word);
      if (!match && !(is_linker_ && table.may_abbreviate(word)))
        add_unknown_option(word);
      else if (!match || match->use == ArgumentUse::not_followed)
        refuse(word);
      else if (match->argument)
        add_argument(match->use, *match->argument);
      else if (index + 1 < words.size())
        add_argument(match->use, words[++index]);
    }
  }

private:
  void refuse(const std::string& word) { places_.obstacle = format_text("what {} reads is not followed", word); }

  void expand(const Words& given, Words& words) {
    for (const std::string& word : given) {
      // The three are the macOS loader's names for folders.
      if (!word.starts_with('@') || starts_with_any(word, {"@rpath", "@loader_path", "@executable_path"}))
        words.push_back(word);
      else if (const std::optional<Words> inner = words_in(word.substr(1)))
        expand(*inner, words);
      else
        refuse(word);
    }
  }

  std::optional<Words> words_in(const std::string& path) {
    if (!looks_absolute(path) || ++response_files_ > most_response_files)
      return std::nullopt;
    const std::optional<std::string> text = read_(path);
    // Tools differ on backslashes, and on UTF-16 and byte order marks.
    if (!text || text->find_first_of(std::string_view("\\\0\f\v", 4)) != std::string::npos ||
        text->starts_with("\xef\xbb\xbf"))
      return std::nullopt;
    places_.data_files.push_back(path);
    try {
      return split_words(*text);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void add_path(Words& list, const std::string& path) {
    // One step up from a scratch folder is still ours.
    if (contains(path, "..") && path_text(to_path(path).lexically_normal()).starts_with("../.."))
      refuse(path);
    list.push_back(path);
  }

  void add_unexplained(std::string_view part) {
    if (!part.empty() && (is_linker_ || looks_absolute(part) || part.starts_with("..")))
      add_path(places_.unexplained, std::string(part));
  }

  void add_operand(const std::string& word) {
    if (is_linker_)
      add_path(places_.link_inputs, word);
    else
      add_unexplained(word);
  }

  void add_unknown_option(std::string_view word) {
    const std::size_t start = word.find_first_of("=,/");
    if (start == std::string::npos)
      return;
    const std::string_view value = word.substr(word[start] == '/' ? start : start + 1);
    add_unexplained(value);
    for (const std::string_view field : split(value, ','))
      for (const std::string_view part : split(field, '='))
        if (part != value)
          add_unexplained(part.substr(part.starts_with('@') ? 1 : 0));
  }

  void add_plugin_option(const std::string& option) {
    // GCC's plug-in is told which program to run, and is given the command's own libraries again.
    if (contains(option, "lto-wrapper") && !option.starts_with('-'))
      places_.plugins.push_back(option);
    else if (!option.starts_with("-pass-through="))
      add_unknown_option(option);
  }

  void add_argument(ArgumentUse use, const std::string& argument) {
    switch (use) {
    case ArgumentUse::definition: return places_.definitions.push_back(argument);
    case ArgumentUse::include_folder: return add_path(places_.include_folders, argument);
    case ArgumentUse::forced_include: return add_path(places_.forced_includes, argument);
    case ArgumentUse::library_folder: return add_path(places_.library_folders, argument);
    case ArgumentUse::folder_or_symbols: add_path(places_.data_files, argument); [[fallthrough]];
    case ArgumentUse::search_path: return append(places_.library_folders, split_search_path(argument));
    case ArgumentUse::library: return places_.libraries.push_back(argument);
    case ArgumentUse::link_input: return add_path(places_.link_inputs, argument);
    case ArgumentUse::data_file: return add_path(places_.data_files, argument);
    case ArgumentUse::plugin: return places_.plugins.push_back(argument);
    case ArgumentUse::plugin_option: return add_plugin_option(argument);
    case ArgumentUse::plugin_folder: places_.plugin_folder = argument; return;
    case ArgumentUse::sysroot: places_.sysroot = argument; return;
    case ArgumentUse::emulation: places_.emulation = argument; return;
    case ArgumentUse::text:
    case ArgumentUse::not_followed: return;
    }
  }

  bool is_linker_;
  const ReadResponseFile& read_;
  NamedPlaces& places_;
  int response_files_ = 0;
};

/// The words as the tool behind the driver gets them: without `-Wl,` or `-Xlinker` around them.
Words unwrapped(const Words& group) {
  Words words;
  for (const std::string& word : group) {
    const OptionMatch option = find_option(word);
    if (option.argument != Argument::options || !starts_with_any(word, {"-W", "-X"}))
      words.push_back(word);
    else if (word.size() > option.name_length)
      for (const std::string_view part : split(std::string_view(word).substr(option.name_length), ','))
        words.emplace_back(part);
  }
  return words;
}

std::optional<std::string> read_nothing(const std::string& /*path*/) { return std::nullopt; }

} // namespace

void add_named_places(const Words& words, Tool tool, const ReadResponseFile& read, NamedPlaces& places) {
  CommandReader(tool, read, places).add(words);
}

void add_places_of_flags(const Words& flags, const ReadResponseFile& read, NamedPlaces& compile, NamedPlaces& link) {
  Words for_compiler, for_linker;
  for (const Words& group : group_flags(flags)) {
    // A word without a dash is a file to link, even if it starts like an option of cl's.
    const bool links = !group.front().starts_with('-') || find_option(group.front()).tool == Tool::linker;
    append(links ? for_linker : for_compiler, unwrapped(group));
  }
  add_named_places(for_compiler, Tool::compiler, read, compile);
  add_named_places(for_linker, Tool::linker, read, link);
}

NamedPlaces compile_places_of(const Words& flags) {
  NamedPlaces compile, link;
  add_places_of_flags(flags, read_nothing, compile, link);
  return compile;
}

NamedPlaces link_places_of(const Words& flags) {
  NamedPlaces compile, link;
  add_places_of_flags(flags, read_nothing, compile, link);
  return link;
}

} // namespace buildprobe
