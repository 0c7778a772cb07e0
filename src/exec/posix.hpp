#pragma once

#ifndef _WIN32
#include "base/descriptor.hpp"

#include <vector>

// What the POSIX halves of this folder share.
namespace buildprobe {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};
/// Children inherit neither end.
Pipe make_pipe();

/// Readable, for good, once we were told to stop.
int interrupt_descriptor();
/// The descriptors of make's jobserver that we inherited.
const std::vector<int>& inherited_jobserver_descriptors();

} // namespace buildprobe
#endif
