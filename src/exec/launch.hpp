#pragma once

#include "exec/command.hpp"

#ifdef _WIN32
#include "base/windows.hpp"
#else
#include "exec/posix.hpp"
#endif

// Boost.Process's own launchers fork, leak descriptors and misquote on Windows, so we start children ourselves and
// hand them to it.
namespace buildprobe {

#ifdef _WIN32
using OwnedStream = Handle;
/// Set, for good, once we were told to stop.
HANDLE interrupt_event();
#else
using OwnedStream = Descriptor;
#endif

/// A started child, with our ends of its standard streams where they are pipes.
struct Launched {
  std::string failure; ///< Why it did not start; otherwise empty.
  OwnedStream input;
  OwnedStream output;
  OwnedStream errors;
#ifdef _WIN32
  DWORD id = 0;
  Handle process;
  Handle job;
#else
  pid_t id = 0;
  bool leads_group = false;
#endif
};

Launched launch(const fs::path& program, const Command& command);

/// Gives the child and its descendants the chance to remove their temporary files and end.
void ask_tree_to_end(const Launched& child);
/// On Windows, spares a server that other builds may be using.
void kill_tree(const Launched& child);

} // namespace buildprobe
