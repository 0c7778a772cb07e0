#pragma once

#include "invoke/executor.hpp"

namespace buildprobe {

/// Runs programs on the machine that `runner` names: `ssh [OPTION...] HOST [COMMAND...]` or `ssh://HOST[:PORT]`.
/// It connects at the first run, and keeps that one connection until it is destroyed. Each program is copied to a
/// folder of its own, run there, and removed.
std::unique_ptr<Executor> make_ssh_executor(Invoker& invoker, const Words& runner);

} // namespace buildprobe
