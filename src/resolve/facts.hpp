#pragma once

#include "model/report.hpp"

// What conditions can ask without a probe, such as `target.os`.
namespace buildprobe {

const Words& fact_names();
/// Nothing for a fact about a compiler that was not identified.
std::optional<std::string> fact_value(const std::string& name, const Report& report);
/// Our spelling of a value that other tools give a fact, such as "macos" for "Darwin"; else the text itself.
std::string fact_spelling(const std::string& name, const std::string& text);

} // namespace buildprobe
