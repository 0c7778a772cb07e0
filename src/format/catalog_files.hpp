#pragma once

#include "model/probe.hpp"
#include "model/profile.hpp"

// Probe and profile files to the model. Every fault is an InputError with `file:line`.
namespace buildprobe {

/// The built-in probes and baselines, then those of each file or folder given.
Catalog load_catalog(const Words& probe_paths);

/// Merges profiles, each a built-in name or a path, later ones over earlier ones, with all that they extend. Probes and
/// baselines that their files define are added to `catalog`.
Profile load_profiles(const Words& names, Catalog& catalog);

/// Names and summaries.
std::map<std::string, std::string> builtin_profiles();

} // namespace buildprobe
