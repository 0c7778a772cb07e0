// cache.cmake is a script for `cmake -C`. It is the functions of data/seeding.cmake, followed by one call for each
// cache entry. CMakePresets.json gives the same entries as a preset.
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"
#include "format/document.hpp"
#include "format/json.hpp"
#include "model/language.hpp"
#include "toolchain/compilers.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The first version of CMakePresets.json in which a preset needs no generator.
constexpr long long presets_version = 3;

/// The profile comes last, so that it can replace one of the toolchain's entries.
BuildSettings cache_entries(const Report& report) {
  BuildSettings entries = cmake_toolchain_settings(toolchain_for_builds(report));
  for (const BuildSetting& setting : cmake_library_settings(report))
    entries.push_back(setting);
  for (const BuildSetting& setting : profile_settings(report)) {
    if (!setting.value && setting.type != BuildSetting::Type::list)
      continue;
    if (setting.is_seed && setting.name.starts_with("ac_cv_"))
      continue;
    if (setting.name.starts_with("CMAKE_"))
      std::erase_if(entries, [&](const BuildSetting& entry) { return entry.name == setting.name; });
    entries.push_back(setting);
  }
  return entries;
}

std::string cache_type(const BuildSetting& entry) {
  if (entry.is_seed)
    return "INTERNAL";
  if (entry.type == BuildSetting::Type::boolean)
    return "BOOL";
  if (entry.type == BuildSetting::Type::path)
    return "FILEPATH";
  return "STRING";
}

std::string cache_value(const BuildSetting& entry) {
  if (entry.type == BuildSetting::Type::boolean)
    return entry.value == "1" ? "ON" : "OFF";
  Words escaped;
  for (const std::string& element : entry.elements)
    escaped.push_back(replace_all(element, ";", "\\;"));
  return entry.value.value_or(join(escaped, ";"));
}

std::string seed_lines(const BuildSettings& entries) {
  std::string lines;
  for (const BuildSetting& entry : entries) {
    std::string value = cache_value(entry);
    if (entry.type == BuildSetting::Type::list)
      value = quote_cmake_list(entry.elements);
    else if (entry.type != BuildSetting::Type::boolean)
      value = quote_cmake(value);
    lines += format_text("buildprobe_seed({} {} {})\n", entry.name, cache_type(entry), value);
  }
  return lines;
}

std::string compiler_checks(const Toolchain& toolchain) {
  std::string lines;
  for (const auto& [language, compiler] : toolchain.compilers) {
    const Words& macros = info_of(compiler).version_macros;
    lines += format_text("buildprobe_expect_compiler({} {} {} {})\n", info_of(language).cmake_name,
                         quote_cmake(compiler.program.front()), quote_cmake(macros.empty() ? "" : compiler.version),
                         quote_cmake(join(macros, " ")));
  }
  return lines;
}

} // namespace

std::string cmake_cache_text(const Report& report) {
  const std::string seeds = seed_lines(cache_entries(report));
  std::string text =
      format_text("# {}. Load it with `cmake -C`; your own -D wins, before or after it.\n", generated_mark);
  text += "cmake_policy(PUSH)\n";
  text += builtin_content("data/seeding.cmake").value_or("");
  text += format_text("\nbuildprobe_begin({} {})\n", quote_cmake(report.toolchain.request.toolchain_file),
                      digest_of(seeds));
  text += seeds;
  text += compiler_checks(toolchain_for_builds(report));
  return text + "buildprobe_end()\ncmake_policy(POP)\n";
}

std::string cmake_presets_text(const Report& report, const std::string& folder) {
  const BuildSettings entries = cache_entries(report);
  Json::Object variables;
  const auto add = [&](const std::string& name, const std::string& type, const std::string& value) {
    variables.push_back({name, {Json::Object{{"type", {type}}, {"value", {replace_all(value, "$", "${dollar}")}}}}});
  };
  for (const BuildSetting& entry : entries)
    add(entry.name, cache_type(entry), cache_value(entry));
  // cache.cmake then checks the compiler, and that the build folder holds this version of the preset.
  add("CMAKE_PROJECT_INCLUDE", "FILEPATH", folder + "/cache.cmake");
  add("BUILDPROBE_PRESET_DIGEST", "INTERNAL", digest_of(seed_lines(entries)));

  const Json name{std::string("buildprobe")};
  const Json configure{Json::Object{{"name", name},
                                    {"displayName", {std::string("As buildprobe resolved it")}},
                                    {"binaryDir", {std::string("${sourceDir}/build")}},
                                    {"cacheVariables", {std::move(variables)}}}};
  const Json build{Json::Object{{"name", name}, {"configurePreset", name}}};
  return json_text({Json::Object{{"vendor", {Json::Object{{"buildprobe", {std::string(generated_mark)}}}}},
                                 {"version", {presets_version}},
                                 {"configurePresets", {Json::Array{configure}}},
                                 {"buildPresets", {Json::Array{build}}}}});
}

} // namespace buildprobe
