#pragma once

#include "probe/libraries/link_trial.hpp"

// Which libraries the user means for a probe such as `blas`, before any is tried.
namespace buildprobe {

struct LibraryChoice {
  Words flags;
  LibraryLine line; ///< Empty for what the user's flags and the probe's needs already link.
  /// The file of its first library, if that lies in a folder that the user named.
  std::string file_in_named_folder;
};

struct NamedLibrary {
  std::string variable, value;
  /// One link line, or the candidates of a vendor.
  std::vector<LibraryChoice> choices;
};

/// What the variables of CMake's FindBLAS and FindLAPACK ask of whichever library is chosen.
struct LibraryDemands {
  bool is_static = false;
  std::string integer_size; ///< "4" or "8"; empty for either.

  bool empty() const { return !is_static && integer_size.empty(); }
};
LibraryDemands library_demands(const LinkTrial& trial, const Probe& probe);

/// From the first of the probe's `named_by` variables that names anything.
std::optional<NamedLibrary> named_library(const LinkTrial& trial, const Probe& probe);
/// The probe's candidates: first those without libraries, then those in a folder that the user named, then the rest.
std::vector<LibraryChoice> candidate_libraries(const LinkTrial& trial, const Probe& probe);
/// The libraries in the user's flags whose names suggest that they are meant for this probe.
Words lookalike_libraries(const LinkTrial& trial, const Probe& probe);
/// The folder in which the user seems to expect the library, if the linker took `file` from elsewhere: one that the
/// line names in vain, or one with a file of that name that the linker skipped. Else empty.
std::string folder_passed_over(const LinkTrial& trial, const LibraryLine& line, const std::string& file);

} // namespace buildprobe
