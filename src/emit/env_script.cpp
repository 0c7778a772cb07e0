#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"

namespace buildprobe {

std::string env_script_text(const Report& report, const std::string& folder) {
  std::string text = "# " + std::string(generated_mark) + ". Load it with `. ./env.sh`.\n# shellcheck shell=sh\n";
  for (const BuildSetting& setting : environment_settings(report, folder))
    text += setting.value ? "export " + setting.name + "=" + quote_shell(*setting.value) + "\n"
                          : "unset " + setting.name + "\n";
  return text;
}

std::string powershell_script_text(const Report& report, const std::string& folder) {
  // Without a byte order mark, Windows PowerShell takes the file for the local code page.
  std::string text = "\xEF\xBB\xBF# " + std::string(generated_mark) + ". Load it with `. ./env.ps1`.\n";
  for (const BuildSetting& setting : environment_settings(report, folder))
    text += "${env:" + setting.name + "} = " + (setting.value ? quote_powershell(*setting.value) : "$null") + "\n";
  return text;
}

} // namespace buildprobe
