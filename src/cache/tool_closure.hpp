#pragma once

#include "base/environment.hpp"
#include "cache/observer.hpp"

// What a tool is made of.
namespace buildprobe {

/// Adds those of the tools and plug-ins that exist, with the shared libraries that they load. For a script, it adds the
/// programs and settings files that it names and the variables that it reads. Returns the obstacle, if there is one.
std::string add_tools(const Words& paths, const WorkingContext& context, FileObserver& files, Fingerprint& fingerprint);
/// Adds those of the variables that are set. Only digests of their values are kept, since values may be secrets.
void add_variables(const Words& names, const Environment& environment, Fingerprint& fingerprint);

} // namespace buildprobe
