#pragma once

#include "toolchain/options.hpp"

#include <functional>

// Where a command line sends the tools. Every word is accounted for: as a place that the cache can follow, as text that
// is known to name none, or as unexplained.
namespace buildprobe {

/// A relative path starts at the tool's scratch folder, where nothing is. Only a linker also looks such names up in its
/// library folders.
struct NamedPlaces {
  Words include_folders, forced_includes;
  Words definitions; ///< As after `-D`.
  Words library_folders, libraries;
  Words link_inputs; ///< Objects, libraries and scripts, whatever their names.
  Words data_files;  ///< Read, and known to name no other file.
  Words plugins;     ///< Code that the tool loads or runs.
  /// What may be a path, in a word that is not understood. It is harmless only for as long as nothing is there.
  Words unexplained;
  std::string plugin_folder, sysroot, emulation;
  std::string obstacle; ///< Why the places cannot all be known.
};

/// Gives the text of a response file, or nothing if it cannot be read.
using ReadResponseFile = std::function<std::optional<std::string>(const std::string& path)>;

/// `words` are the arguments of a compiler proper or an assembler, or else of `Tool::linker`.
void add_named_places(const Words& words, Tool tool, const ReadResponseFile& read, NamedPlaces& places);
/// For a driver's flags, each of which is taken to reach its tool unchanged.
void add_places_of_flags(const Words& flags, const ReadResponseFile& read, NamedPlaces& compile, NamedPlaces& link);
/// One side of the same. Response files are not read, and so are an obstacle.
NamedPlaces compile_places_of(const Words& flags);
NamedPlaces link_places_of(const Words& flags);

} // namespace buildprobe
