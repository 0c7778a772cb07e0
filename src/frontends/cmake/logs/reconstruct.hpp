#pragma once

#include "checks/journal.hpp"
#include "frontends/cmake/logs/call_reader.hpp"
#include "frontends/cmake/logs/commands.hpp"
#include "frontends/cmake/logs/log_entry.hpp"

namespace buildprobe::cmake {

/// What is known of the configure as a whole.
struct ConfigureContext {
  std::string folder;
  CMakeCacheFile cache;
  ToolchainRequest request;
  CallReader calls;
};

/// Nothing where the log and the project's files leave out something that decides the answer.
std::optional<JournalEntry> reconstruct(const LogEntry& logged, const LoggedCommands& commands,
                                        ConfigureContext& context);

} // namespace buildprobe::cmake
