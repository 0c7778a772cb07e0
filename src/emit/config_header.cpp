#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"

namespace buildprobe {
namespace {

std::string definitions(const Report& report) {
  std::string lines;
  for (const BuildSetting& setting : profile_settings(report)) {
    if (setting.is_seed || setting.type == BuildSetting::Type::list)
      continue;
    if (!setting.value)
      lines += "/* " + setting.name + " has no value. */\n";
    else if (setting.type == BuildSetting::Type::text)
      lines += "#define " + setting.name + " " + quote_c(*setting.value) + "\n";
    else
      lines += "#define " + setting.name + " " + *setting.value + "\n";
  }
  return lines;
}

} // namespace

// It needs no include guard, and one would hide a second project's config.h.
std::string config_header_text(const Report& report) {
  return "/* " + std::string(generated_mark) + ". `buildprobe explain NAME` gives the reasons. */\n" +
         definitions(report);
}

} // namespace buildprobe
