#include "base/format.hpp"
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"
#include "model/language.hpp"
#include "toolchain/webassembly.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string meson_list(Words words) {
  std::transform(words.begin(), words.end(), words.begin(), quote_meson);
  return format_text("[{}]", join(words, ", "));
}

std::string meson_host_machine(const Target& target) {
  const std::string family = target.arch == "ppc64le" ? "ppc64" : target.arch;
  const std::string system = target.os == "macos" ? "darwin" : target.os;
  return format_text("\n[host_machine]\nsystem = {}\ncpu_family = {}\ncpu = {}\nendian = {}\n", quote_meson(system),
                     quote_meson(family), quote_meson(target.arch), quote_meson(target.endian));
}

std::string meson_value(const BuildSetting& setting) {
  const std::string value = setting.value.value_or("");
  switch (setting.type) {
  case BuildSetting::Type::boolean: return format_text("{}", value == "1");
  case BuildSetting::Type::list: return meson_list(setting.elements);
  // Machine files have no minus sign.
  case BuildSetting::Type::number: return value.starts_with('-') ? quote_meson(value) : value;
  default: return quote_meson(value);
  }
}

/// A value that the format cannot hold is left out, so that it stops only a build that reads it.
std::string meson_property(const BuildSetting& setting) {
  try {
    return format_text("{} = {}\n", setting.name, meson_value(setting));
  } catch (const InputError&) {
    return format_text("# {} has a value that a machine file cannot hold.\n", setting.name);
  }
}

} // namespace

std::string meson_machine_text(const Report& report) {
  const Toolchain toolchain = toolchain_for_builds(report);
  const bool is_cross = is_cross_build(toolchain);
  std::string binaries;
  std::string options;
  // Even an empty list would take the place of the flags in the user's own machine file or environment.
  const auto add_flags = [&](const std::string& option, const Words& flags) {
    if (!flags.empty())
      options += format_text("{} = {}\n", option, meson_list(flags));
  };
  for (const auto& [language, compiler] : toolchain.compilers) {
    const std::string& name = info_of(language).meson_name;
    binaries += format_text("{} = {}\n", name, meson_list(full_command(compiler)));
    const Words architectures = language == Language::cuda ? toolchain.cuda.architecture_flags : Words{};
    add_flags(name + "_args", concat(architectures, compiler.flags));
    // Meson gives CFLAGS to the link as well, but not `c_args`.
    const Words shared = compiler.dialect == DialectId::gnu ? compiler.flags : Words{};
    add_flags(name + "_link_args", concat(shared, compiler.link_flags));
  }
  if (!toolchain.request.cuda_host.empty())
    options += format_text("cuda_ccbindir = {}\n", quote_meson(toolchain.request.cuda_host.front()));
  if (has_emulator(toolchain))
    binaries += format_text("exe_wrapper = {}\n", meson_list(runner_command(toolchain)));

  std::string properties;
  for (const BuildSetting& setting : profile_settings(report))
    if (!setting.is_seed && (setting.value || setting.type == BuildSetting::Type::list))
      properties += meson_property(setting);

  const char* option = is_cross ? "--cross-file" : "--native-file";
  std::string text = format_text("# {}. Load it with `meson setup {}`.\n", generated_mark, option);
  text += "[binaries]\n" + binaries;
  text += "\n[built-in options]\n" + options;
  if (is_cross)
    text += meson_host_machine(toolchain.target);
  text += "\n# For meson.get_external_property().\n[properties]\n" + properties;
  return text;
}

} // namespace buildprobe
