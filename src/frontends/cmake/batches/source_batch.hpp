#pragma once

#include "checks/answer.hpp"

// Checks that have the same flags and the same prelude become the functions of one program. A check passes only when a
// program that holds it builds, and fails only on an error of its own that no neighbour can have caused. A check that
// is suspected of anything else is left to be built alone.
namespace buildprobe::cmake {

/// Equal for checks that may share a batch; empty for one that may not.
std::string batch_key(const Build& build);

/// The answers that a batch of these checks proves, in their order. All have the same `batch_key`.
std::vector<std::optional<Answer>> answer_together(Invoker& invoker, const std::vector<const Build*>& builds);

/// Equal for checks that look for headers in the same places; empty for one that opens with none.
std::string header_search_key(const Build& build);

/// Those of the headers that the compiler of `build` cannot find.
Words absent_headers(Invoker& invoker, const Build& build, const Words& headers);

} // namespace buildprobe::cmake
