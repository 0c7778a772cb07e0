#pragma once

#include "base/text.hpp"

// Each function gives a literal, delimiters included, that its consumer reads back as exactly the text given.
namespace buildprobe {

/// One POSIX shell word. Plain words stay bare.
std::string quote_shell(std::string_view text);
/// A command line to paste into a POSIX shell; `split_words` reads it back.
std::string quote_command(const Words& words);
std::string quote_powershell(std::string_view text);
/// One quoted CMake argument, on one line. A `;` stays in the value.
std::string quote_cmake(std::string_view text);
/// One quoted CMake argument that holds a list of exactly these elements.
std::string quote_cmake_list(const Words& elements);
std::string quote_c(std::string_view text);
/// A string for a Meson machine file.
std::string quote_meson(std::string_view text);
/// Safe in elements and in quoted attributes; adds no delimiters.
std::string escape_html(std::string_view text);
/// Makes control characters other than line feed and tab visible, and invalid UTF-8 too.
std::string escape_terminal(std::string_view text);
/// Replaces each invalid UTF-8 sequence by U+FFFD, for formats that cannot hold it.
std::string valid_utf8(std::string_view text);

} // namespace buildprobe
