#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// A text file's bytes as UTF-8 with LF line ends. An InputError names `file` if they are not text.
std::string decode_text(std::string bytes, const std::string& file);

} // namespace buildprobe
