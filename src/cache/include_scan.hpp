#pragma once

#include "base/text.hpp"

namespace buildprobe {

struct Mention {
  std::string name;
  bool quoted = false;
};

/// Every file that a source could read or test for, whatever its conditions turn out to be.
struct IncludeScan {
  std::vector<Mention> mentions;
  Words computed; ///< The macros of `#include NAME`.
  /// It names a file in a way that only the preprocessor or the assembler can follow, as in `#include NAME(x)`.
  bool opaque = false;
};

IncludeScan scan_includes(std::string_view source);
bool has_pragma_once(std::string_view source);
/// Whether it holds `.include` or `.incbin`, whose files the assembler looks for by itself.
bool assembler_reads_file(std::string_view source);

/// The names that the source defines the macro as; nothing if a definition is anything but one quoted name.
std::optional<Words> defined_file_names(std::string_view source, const std::string& macro);

} // namespace buildprobe
