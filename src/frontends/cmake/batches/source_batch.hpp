#pragma once

#include "checks/answer.hpp"

// Checks that have the same flags and the same prelude become the functions of one program. A check passes only when a
// program that holds it builds, and fails only on an error of its own that no neighbour can have caused. A check that
// is suspected of anything else is left to be built alone.
namespace buildprobe::cmake {

/// Equal for checks that may share a program; empty for one that may not.
std::string source_batch_key(const Check& check);

/// The answers that it proves, in the order of the checks. All have the same `source_batch_key`.
Answers answer_sources_together(Invoker& invoker, const std::vector<const Check*>& checks);

} // namespace buildprobe::cmake
