#pragma once

#include "cache/cache.hpp"
#include "cache/include_scan.hpp"
#include "cache/observer.hpp"

// What a Fortran compile could read, besides the files of #include.
//
// An INCLUDE must stand on one line, so it can be found by a scan. A USE can be continued in the middle of a name, or
// come from a macro, and one module can lead to others. So no USE is read: a compile depends on every module file in
// the folders that it searches.
namespace buildprobe {

/// As `scan_includes`, with the INCLUDE lines of both source forms.
IncludeScan scan_fortran_includes(std::string_view source);
/// Whether a macro with this text could make an INCLUDE line.
bool may_expand_to_include(std::string_view definition);

/// The names of the .mod and .smod files in a folder, sorted; nothing if it cannot be listed.
std::optional<Words> module_files_in(const std::string& folder);
/// Adds those of these folders, labelled by their paths. Returns the obstacle, if a folder cannot be listed.
std::string add_module_files(const Words& folders, FileObserver& files, Fingerprint& fingerprint);

} // namespace buildprobe
