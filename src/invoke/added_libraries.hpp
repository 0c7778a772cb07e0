#pragma once

#include "invoke/input_finder.hpp"

// With libraries beyond the toolchain's own, one reference can pull in the part of a library that another needs and
// would not find by itself. Such a link says nothing of each reference alone.
//
// They come by many ways other than `-l`: a linker's response file or script, specs, a wrapper of the compiler or of
// the linker. So the libraries that the link can reach are held against those of the same link without any of these.
namespace buildprobe {

/// The job must be anchored. False where the driver does not tell what it links even by itself.
bool adds_libraries(InputFinder& finder, const Compiler& compiler, const LinkJob& job);

} // namespace buildprobe
