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

} // namespace buildprobe
