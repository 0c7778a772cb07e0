#pragma once

#include "model/toolchain.hpp"

// Several `-arch` flags make Apple's driver build each file once for each, and join the slices with lipo. Pure.
namespace buildprobe {

/// The names after `-arch`, in order, each once.
Words slice_names(const ToolchainRequest& request);
/// What the driver makes of the request for one slice: that `-arch` alone, and its own `-Xarch_` flags unwrapped.
ToolchainRequest request_for_slice(ToolchainRequest request, const std::string& name);
/// The compilers of a slice, with the user's own flags again.
Toolchain with_all_slices(Toolchain slice, const ToolchainRequest& request);

} // namespace buildprobe
