#include "base/encoding.hpp"
#include "base/format.hpp"
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"

namespace buildprobe {

std::string env_script_text(const Report& report, const std::string& folder) {
  std::string text = format_text("# {}. Load it with `. ./env.sh`.\n# shellcheck shell=sh\n", generated_mark);
  for (const BuildSetting& setting : environment_settings(report, folder)) {
    if (setting.value)
      text += format_text("export {}={}\n", setting.name, quote_shell(*setting.value));
    else
      text += format_text("unset {}\n", setting.name);
  }
  return text;
}

std::string powershell_script_text(const Report& report, const std::string& folder) {
  // Without a byte order mark, Windows PowerShell takes the file for the local code page.
  std::string text = format_text("{}# {}. Load it with `. ./env.ps1`.\n", utf8_bom, generated_mark);
  for (const BuildSetting& setting : environment_settings(report, folder)) {
    const std::string value = setting.value ? quote_powershell(*setting.value) : "$null";
    text += format_text("${{env:{}}} = {}\n", setting.name, value);
  }
  return text;
}

} // namespace buildprobe
