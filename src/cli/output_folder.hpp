#pragma once

#include "base/files.hpp"

namespace buildprobe {

/// The `--emit` kinds of earlier runs. They are written again, or they would contradict the other files.
Words kinds_written_to(const fs::path& folder);
/// Replaces the files as one. A file that buildprobe did not write is a SystemError, and then nothing is replaced.
void write_output_folder(const fs::path& folder, const std::map<std::string, std::string>& files);
/// The content of probes.log.
std::string log_file_text(const std::string& log);

} // namespace buildprobe
