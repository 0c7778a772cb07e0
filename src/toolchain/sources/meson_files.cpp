#include "base/host.hpp"
#include "toolchain/sources/machine_file.hpp"
#include "toolchain/sources/sources.hpp"

namespace buildprobe {
namespace {

const MachineValue* machine_entry(const MachineSections& sections, const std::string& section, const std::string& key) {
  const auto entries = sections.find(section);
  if (entries == sections.end())
    return nullptr;
  const auto found = entries->second.find(key);
  return found == entries->second.end() ? nullptr : &found->second;
}

/// Older files give flags under [properties]. One string holds several flags.
std::optional<Words> meson_option(const MachineSections& sections, const std::string& key) {
  for (const char* section : {"built-in options", "properties"})
    if (const MachineValue* value = machine_entry(sections, section, key))
      return value->is_list ? value->elements : split_words(value->elements[0], value->where);
  return std::nullopt;
}

std::string meson_word(const MachineSections& sections, const std::string& key) {
  const Words words = meson_option(sections, key).value_or(Words{});
  return words.empty() ? "" : words[0].substr(0, words[0].find(','));
}

void take_meson_binary(const MachineSections& sections, const std::string& key, Words& command) {
  if (const MachineValue* value = machine_entry(sections, "binaries", key))
    command = value->elements;
}

/// The file's flags replace those of the environment.
void apply_meson_language(const MachineSections& sections, const std::string& language, Words& command, Words& flags) {
  take_meson_binary(sections, language, command);
  flags = meson_option(sections, language + "_args").value_or(flags);
  const std::string standard = meson_word(sections, language + "_std");
  const std::string name = command.empty() ? "" : to_lower(path_text(to_path(command.front()).stem()));
  if (!standard.empty() && standard != "none")
    flags.insert(flags.begin(), (name == "cl" || name.starts_with("clang-cl") ? "/std:" : "-std=") + standard);
}

} // namespace

void read_meson_files(const Words& paths, ToolchainRequest& request) {
  std::vector<MachineText> files;
  for (const std::string& path : paths) {
    const std::string folder = path_text(fs::absolute(to_path(path)).lexically_normal().parent_path());
    const std::string text = replace_all(read_text_file(to_path(path)), "@DIRNAME@", folder);
    files.push_back({path, replace_all(text, "@GLOBAL_SOURCE_ROOT@", path_text(fs::current_path()))});
  }
  const MachineSections sections = parse_machine_files(files, environment_variable("HOME").value_or("~"));
  apply_meson_language(sections, "c", request.cc, request.cflags);
  apply_meson_language(sections, "cpp", request.cxx, request.cxxflags);
  apply_meson_language(sections, "cuda", request.cuda, request.cudaflags);
  take_meson_binary(sections, "exe_wrapper", request.runner);

  request.ldflags =
      meson_option(sections, "c_link_args").value_or(meson_option(sections, "cpp_link_args").value_or(request.ldflags));
  Words linker;
  take_meson_binary(sections, "cpp_ld", linker);
  take_meson_binary(sections, "c_ld", linker);
  if (!linker.empty())
    request.ldflags.push_back("-fuse-ld=" + linker.front());

  const std::map<std::string, std::string> build_types{{"plain", "None"},
                                                       {"debug", "Debug"},
                                                       {"debugoptimized", "RelWithDebInfo"},
                                                       {"release", "Release"},
                                                       {"minsize", "MinSizeRel"}};
  if (const auto found = build_types.find(meson_word(sections, "buildtype")); found != build_types.end())
    request.build_type = found->second;
}

} // namespace buildprobe
