#pragma once

#include "base/text.hpp"

// What MPI's compiler wrappers and launchers say of themselves.
namespace buildprobe {

struct ShownCommand {
  std::string compiler; ///< Without a launcher such as ccache.
  Words flags;
};
/// From a wrapper's answer to `-show`. Empty if that is no command.
ShownCommand read_shown_command(std::string_view output);

/// Open MPI's up to version 4 and from version 5, and MPICH's.
enum class LauncherFamily { unknown, orte, prrte, hydra };
/// From a launcher's answer to `--version`.
LauncherFamily read_launcher_family(std::string_view output);

} // namespace buildprobe
