#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// Byte order marks, with which Windows tools start a text file.
inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";
inline constexpr std::string_view utf16_little_bom = "\xFF\xFE";
inline constexpr std::string_view utf16_big_bom = "\xFE\xFF";

/// A text file's bytes as UTF-8 with LF line ends. An InputError names `file` if they are not text.
std::string decode_text(std::string bytes, const std::string& file);

} // namespace buildprobe
