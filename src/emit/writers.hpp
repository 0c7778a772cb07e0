#pragma once

#include "model/report.hpp"

// One function for each output file. `folder` is the absolute path of the output folder.
namespace buildprobe {

std::string cmake_cache_text(const Report& report);
std::string cmake_presets_text(const Report& report, const std::string& folder);
std::string config_header_text(const Report& report);
std::string env_script_text(const Report& report, const std::string& folder);
std::string powershell_script_text(const Report& report, const std::string& folder);
std::string meson_machine_text(const Report& report);
std::string autoconf_site_text(const Report& report);
std::string html_report_text(const Report& report);

} // namespace buildprobe
