#pragma once

#include "base/text.hpp"

#include <functional>
#include <memory>

namespace buildprobe {

/// How MAKEFLAGS says to reach GNU make's jobserver: "R,W", "fifo:PATH" or a semaphore's name. Empty if there is none.
std::string jobserver_address(std::string_view makeflags);

/// GNU make's pool of job tokens, together with the one token that each of its jobs has from the start.
class Jobserver {
public:
  virtual ~Jobserver() = default;
  /// Waits for a token and holds it while `job` runs. Throws Interrupted if we are told to stop meanwhile.
  virtual void with_token(const std::function<void()>& job) = 0;
};

/// Null unless we run under a parallel make that lets us in.
std::unique_ptr<Jobserver> join_jobserver();

} // namespace buildprobe
