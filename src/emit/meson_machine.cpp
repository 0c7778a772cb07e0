#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string meson_list(Words words) {
  std::transform(words.begin(), words.end(), words.begin(), quote_meson);
  return "[" + join(words, ", ") + "]";
}

std::string meson_language(Language language) {
  return language == Language::cxx ? "cpp" : to_lower(cmake_language(language));
}

std::string meson_host_machine(const Target& target) {
  const std::string family = target.arch == "ppc64le" ? "ppc64" : target.arch;
  return "\n[host_machine]\nsystem = " + quote_meson(target.os == "macos" ? "darwin" : target.os) +
         "\ncpu_family = " + quote_meson(family) + "\ncpu = " + quote_meson(target.arch) +
         "\nendian = " + quote_meson(target.endian) + "\n";
}

std::string meson_value(const BuildSetting& setting) {
  const std::string value = setting.value.value_or("");
  switch (setting.type) {
  case BuildSetting::Type::boolean: return value == "1" ? "true" : "false";
  case BuildSetting::Type::list: return meson_list(setting.elements);
  // Machine files have no minus sign.
  case BuildSetting::Type::number: return value.starts_with('-') ? quote_meson(value) : value;
  default: return quote_meson(value);
  }
}

/// A value that the format cannot hold is left out, so that it stops only a build that reads it.
std::string meson_property(const BuildSetting& setting) {
  try {
    return setting.name + " = " + meson_value(setting) + "\n";
  } catch (const InputError&) {
    return "# " + setting.name + " has a value that a machine file cannot hold.\n";
  }
}

} // namespace

std::string meson_machine_text(const Report& report) {
  const Toolchain toolchain = toolchain_for_builds(report);
  const bool is_cross = is_cross_build(toolchain);
  std::string binaries;
  std::string options;
  for (const auto& [language, compiler] : toolchain.compilers) {
    const std::string name = meson_language(language);
    binaries += name + " = " + meson_list(full_command(compiler)) + "\n";
    options += name + "_args = " + meson_list(compiler.flags) + "\n";
    // Meson gives CFLAGS to the link as well, but not `c_args`.
    const Words shared = compiler.dialect == DialectId::gnu ? compiler.flags : Words{};
    options += name + "_link_args = " + meson_list(concat(shared, compiler.link_flags)) + "\n";
  }
  if (!toolchain.request.cuda_host.empty())
    options += "cuda_ccbindir = " + quote_meson(toolchain.request.cuda_host.front()) + "\n";
  if (has_emulator(toolchain))
    binaries += "exe_wrapper = " + meson_list(toolchain.request.runner) + "\n";

  std::string properties;
  for (const BuildSetting& setting : profile_settings(report))
    if (!setting.is_seed && (setting.value || setting.type == BuildSetting::Type::list))
      properties += meson_property(setting);

  return "# " + std::string(generated_mark) + ". Load it with `meson setup " +
         (is_cross ? "--cross-file" : "--native-file") + "`.\n[binaries]\n" + binaries + "\n[built-in options]\n" +
         options + (is_cross ? meson_host_machine(toolchain.target) : "") +
         "\n# For meson.get_external_property().\n[properties]\n" + properties;
}

} // namespace buildprobe
