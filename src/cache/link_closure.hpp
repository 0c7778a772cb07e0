#pragma once

#include "cache/observer.hpp"

// The files that a link could read.
namespace buildprobe {

/// A relative name is looked for in every folder.
struct LinkInputs {
  Words folders;   ///< Where libraries are searched.
  Words libraries; ///< As after `-l`.
  Words files;
  Words data_files;  ///< These name no others.
  Words unexplained; ///< An obstacle, if one exists.
  std::string sysroot;
  std::string working_folder; ///< The user's, where the names in a script may be meant to start.
};

/// Adds the files, each library of those names in any folder, and what they bring in: all that a linker script names,
/// and the libraries that a shared one needs. Returns the obstacle, if one of them hides what it reads.
std::string add_link_inputs(const LinkInputs& inputs, const std::string& target_os, FileObserver& files,
                            Fingerprint& fingerprint);

} // namespace buildprobe
