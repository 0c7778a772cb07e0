#include "base/files.hpp"
#include "model/language.hpp"
#include "toolchain/sources/machine_file.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

const MachineValue* machine_entry(const MachineSections& sections, const std::string& section, const std::string& key) {
  const auto entries = sections.find(section);
  if (entries == sections.end())
    return nullptr;
  const auto found = entries->second.find(key);
  if (found == entries->second.end())
    return nullptr;
  return &found->second;
}

/// Older files give flags under [properties]. One string holds several flags.
std::optional<Words> meson_option(const MachineSections& sections, const std::string& key) {
  for (const char* section : {"built-in options", "properties"})
    if (const MachineValue* value = machine_entry(sections, section, key)) {
      if (value->is_list)
        return value->elements;
      return split_words(value->elements[0], value->where);
    }
  return std::nullopt;
}

std::string meson_word(const MachineSections& sections, const std::string& key) {
  const Words words = meson_option(sections, key).value_or(Words{});
  if (words.empty())
    return "";
  return words[0].substr(0, words[0].find(','));
}

void take_meson_binary(const MachineSections& sections, const std::string& key, Words& command) {
  if (const MachineValue* value = machine_entry(sections, "binaries", key))
    command = value->elements;
}

/// The file's flags replace those of the environment.
void apply_meson_language(const MachineSections& sections, const LanguageInfo& language, ToolchainRequest& request) {
  Words& command = request.*language.command;
  Words& flags = request.*language.flags;
  take_meson_binary(sections, language.meson_name, command);
  flags = meson_option(sections, language.meson_name + "_args").value_or(flags);
  const std::string standard = meson_word(sections, language.meson_name + "_std");
  if (standard.empty() || standard == "none")
    return;
  const char* option = !command.empty() && has_cl_name(command.front()) ? "/std:" : "-std=";
  flags.insert(flags.begin(), option + standard);
}

/// Meson has a linker and link flags for each language, and we have one of each. The first language that sets it wins.
void apply_meson_linker(const MachineSections& sections, ToolchainRequest& request) {
  std::optional<Words> flags;
  const MachineValue* linker = nullptr;
  for (const LanguageInfo& row : languages()) {
    if (!is_standalone(row.language))
      continue;
    const std::optional<Words> own_flags = meson_option(sections, row.meson_name + "_link_args");
    if (!flags)
      flags = own_flags;
    if (linker == nullptr)
      linker = machine_entry(sections, "binaries", row.meson_name + "_ld");
  }
  if (flags) {
    request.ldflags = *flags;
    request.ldflags_follow_objects = true;
  }
  if (linker != nullptr && !linker->elements.empty())
    request.ldflags.push_back("-fuse-ld=" + linker->elements.front());
}

} // namespace

void read_meson_files(const Words& paths, ToolchainRequest& request) {
  std::vector<MachineText> files;
  for (const std::string& path : paths) {
    const fs::path file = to_path(request.context.resolve(path));
    const std::string folder = path_text(fs::absolute(file).lexically_normal().parent_path());
    const std::string text = replace_all(read_text_file(file), "@DIRNAME@", folder);
    files.push_back({path, replace_all(text, "@GLOBAL_SOURCE_ROOT@", request.context.absolute_folder())});
  }
  const MachineSections sections = parse_machine_files(files, request.context.environment.get("HOME").value_or("~"));
  for (const LanguageInfo& row : languages())
    apply_meson_language(sections, row, request);
  take_meson_binary(sections, "exe_wrapper", request.runner);
  take_meson_binary(sections, "ar", request.ar);
  take_meson_binary(sections, "ranlib", request.ranlib);
  apply_meson_linker(sections, request);

  const std::map<std::string, std::string> build_types{{"plain", "None"},
                                                       {"debug", "Debug"},
                                                       {"debugoptimized", "RelWithDebInfo"},
                                                       {"release", "Release"},
                                                       {"minsize", "MinSizeRel"}};
  if (const auto found = build_types.find(meson_word(sections, "buildtype")); found != build_types.end())
    request.build_type = found->second;
}

} // namespace buildprobe
