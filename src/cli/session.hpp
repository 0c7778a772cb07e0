#pragma once

#include "cli/command.hpp"
#include "pipeline/workspace.hpp"

namespace buildprobe {

/// What the common options ask for.
Settings settings_from(const Arguments& arguments);

/// Those of --profile; else ./buildprobe.toml, or `default`.
Words profile_names_from(const Arguments& arguments);

/// The workspace that the command line asks for.
class Session : public Workspace {
public:
  /// `meanwhile` may run beside the reading of the probes, and so must not look at the catalog.
  explicit Session(const Arguments& arguments, const std::function<void(Workspace&)>& meanwhile = {});
};

} // namespace buildprobe
