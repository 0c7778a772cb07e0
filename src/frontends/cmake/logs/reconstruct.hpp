#pragma once

#include "frontends/cmake/logs/build_folder.hpp"
#include "frontends/cmake/logs/call_reader.hpp"

namespace buildprobe {

/// What is known of the configure as a whole.
struct ConfigureContext {
  std::string folder;
  CMakeCacheFile cache;
  ToolchainRequest request;
  CallReader calls;
};

/// Nothing where the log and the project's files leave out something that decides the answer.
std::optional<RecordedCheck> reconstruct(const LoggedCheck& logged, LoggedCommands commands, ConfigureContext& context);

/// Whether CMake's flag checks take this output for a refusal.
bool cmake_sees_refusal(std::string_view output);

} // namespace buildprobe
