#include "emit/outputs.hpp"

#include "base/host.hpp"
#include "base/quote.hpp"
#include "emit/writers.hpp"
#include "format/resolved_profile.hpp"

namespace buildprobe {

void check_emit_kinds(const Words& kinds) {
  static const Words known{"presets", "meson", "autoconf", "powershell", "html"};
  for (const std::string& kind : kinds)
    if (!has_word(known, kind))
      throw InputError("--emit: unknown kind '" + kind + "'; choose from " + join(known, ", ") +
                       suggestion(kind, known));
}

std::string usage_text(const Report& report, const std::string& folder) {
  const std::string_view usage =
      report.usage.empty() ? std::string_view("cmake -C {out}/cache.cmake -S . -B build") : trim(report.usage);
  return replace_all(usage, "{out}", quote_shell(folder));
}

std::map<std::string, std::string> output_files(const Report& report, const Words& kinds, const std::string& folder) {
  std::map<std::string, std::string> files{
      {"profile.toml", "# " + std::string(generated_mark) + ".\n" + resolved_profile_text(report)},
      {"cache.cmake", cmake_cache_text(report)},
      {"config.h", config_header_text(report)},
      {"env.sh", env_script_text(report, folder)}};
  if (has_word(kinds, "powershell") || host_os() == "windows")
    files["env.ps1"] = powershell_script_text(report, folder);
  if (has_word(kinds, "presets"))
    files["CMakePresets.json"] = cmake_presets_text(report, folder);
  if (has_word(kinds, "meson"))
    files["meson.ini"] = meson_machine_text(report);
  if (has_word(kinds, "autoconf"))
    files["config.site"] = autoconf_site_text(report);
  if (has_word(kinds, "html"))
    files["report.html"] = html_report_text(report);
  return files;
}

} // namespace buildprobe
