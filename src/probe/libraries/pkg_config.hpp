#pragma once

#include "probe/libraries/link_trial.hpp"

namespace buildprobe {

/// The command for this compiler's target; empty if there is none. The builder's own pkg-config describes the builder's
/// libraries, unless the user has pointed it elsewhere.
Words find_pkg_config(const Compiler& compiler);

struct PkgConfigRun {
  Outcome outcome;
  Step step;
};
/// `words` start with the command.
PkgConfigRun run_pkg_config(const ProbeContext& context, const Compiler& compiler, const Words& words);

/// What `pkg-config --static` gives for the package; empty if it does not know it.
LibraryLine static_line_of_package(const ProbeContext& context, const Compiler& compiler, const std::string& name);

} // namespace buildprobe
