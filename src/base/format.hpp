#pragma once

// fmt's formatting code is compiled once, in format.cpp. Used as a header-only library it would be compiled again in
// every translation unit, and as Debian's shared library it would tie the executable to the system's libstdc++.
#define FMT_ASSERT(condition, message) static_cast<void>(0) // Its handler is part of the compiled library.
#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <string>

namespace buildprobe {

std::string format_text_with(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`: each `{}` of the pattern stands for the next argument, and the compiler checks that they match.
template <class... Arguments>
std::string format_text(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
#if FMT_VERSION >= 110100
  return format_text_with(pattern.str, fmt::make_format_args(arguments...));
#else
  return format_text_with(pattern, fmt::make_format_args(arguments...));
#endif
}

} // namespace buildprobe
