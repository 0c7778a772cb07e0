#pragma once

#include "probe/context.hpp"

namespace buildprobe {

/// Links objects of which some are CUDA's, as CMake would. `job` is the link as the CUDA compiler would be given it,
/// with the probe's `choice` at the end of its flags. `cxx_flags` are the C++ compiler's, if some objects are C++.
ToolResult link_with_cuda(const ProbeContext& context, LinkJob job, const Candidate& choice,
                          const std::optional<Words>& cxx_flags);

} // namespace buildprobe
