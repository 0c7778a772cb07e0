#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// The line from which a Windows program's C runtime gets back exactly these words.
std::string windows_command_line(const Words& words);
/// The arguments with which cmd.exe passes these words to a batch file, the first; nothing if it would change one.
std::optional<std::string> batch_file_arguments(const Words& words);

} // namespace buildprobe
