#pragma once

#include "base/environment.hpp"
#include "cache/cache.hpp"
#include "cache/observer.hpp"

// The tools and libraries that a command could use.
namespace buildprobe {

/// Adds a tool. If it is a script, also the programs and settings files that it names and the variables that it reads.
void add_tool(const std::string& path, const WorkingContext& context, FileObserver& files, Fingerprint& fingerprint);
/// Adds those of the variables that are set. Only digests of their values are kept, since values may be secrets.
void add_variables(const Words& names, const Environment& environment, Fingerprint& fingerprint);

struct LinkInputs {
  Words folders;   ///< Where libraries are searched.
  Words libraries; ///< As after `-l`.
  Words files;
};

/// Adds the files, each library of those names in any folder, and what they bring in: the inputs of a linker script and
/// the libraries that a shared one needs. Returns false if one of them hides what it reads.
bool add_link_inputs(const LinkInputs& inputs, const std::string& target_os, FileObserver& files,
                     Fingerprint& fingerprint);

} // namespace buildprobe
