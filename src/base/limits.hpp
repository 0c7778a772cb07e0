#pragma once

#include <cstddef>

// docs/reliability.md states these.
namespace buildprobe {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t max_text_file_size = 64 * mebibyte;
/// For each of a command's two output streams.
constexpr std::size_t max_captured_output = 8 * mebibyte;

} // namespace buildprobe
