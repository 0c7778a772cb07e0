#pragma once

#include "cache/observer.hpp"

// Where the shared libraries that an ELF file needs are looked for.
namespace buildprobe {

/// The folders of a file's RPATH and RUNPATH, with each of `origins` for $ORIGIN. Nothing if they use another of the
/// loader's variables.
std::optional<Words> run_path_folders(const ElfNeeds& needs, const Words& origins);
/// The folders that ld.so.conf lists, under the sysroot. Adds the files that were read.
Words configured_folders(const std::string& sysroot, FileObserver& files, Fingerprint& fingerprint);
/// The paths that the bytes of an ld.so.cache give for a library, for any machine.
Words paths_in_loader_cache(std::string_view cache, const std::string& library);

} // namespace buildprobe
