#pragma once
// Reads the built-in files under data/ that diagnosis works from.

#include "model/diagnosis_data.hpp"

namespace buildprobe {

std::vector<LogSignature> builtin_log_signatures();
InstructionTable builtin_instruction_table();
std::vector<ProbeRule> builtin_probe_rules();

} // namespace buildprobe
