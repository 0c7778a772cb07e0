#pragma once
// Reads what the binary tools print, in GNU's and in LLVM's layout. Pure. Each function fills in `binary`, and throws
// an InputError for a file that no loader takes.

#include "diagnose/audit/binary.hpp"

namespace buildprobe {

/// `objdump --macho --universal-headers`; none for a file of one architecture.
Words universal_slices(const Words& lines);
/// `objdump --macho --private-headers`
void read_mach_o_commands(const Words& lines, Binary& binary);
/// `nm -m -g`, once the dependencies are known.
void read_mach_o_symbols(const Words& lines, Binary& binary);

/// `objdump -p`
void read_pe_listing(const Words& lines, Binary& binary);

/// The parts of a line between runs of blanks.
std::vector<std::string_view> columns_of(std::string_view line);
/// What follows the last slash.
std::string leaf_name(std::string_view path);

} // namespace buildprobe
