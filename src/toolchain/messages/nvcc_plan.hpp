#pragma once

#include "base/text.hpp"

// What nvcc tells of its toolkit and its host compiler when it is asked how it would link. Pure.
namespace buildprobe {

struct NvccLinkPlan {
  std::string toolkit;              ///< The folder whose bin/ holds the real nvcc; empty if it names none.
  std::string device_library_root;  ///< The folder that holds nvvm/libdevice.
  std::string default_architecture; ///< Such as "75", unless flags chose one.
  bool found_no_gpu = false;        ///< It was to build for this machine's GPUs.
  std::string linker;               ///< The host compiler; empty if the command cannot be read, as on Windows.
  Words link_flags;                 ///< The rest of that command, without its objects and output.
};

/// From `nvcc --dryrun` on objects alone.
NvccLinkPlan read_nvcc_link_plan(std::string_view output);
/// Whether `--version` printed this for Clang, by CMake's test.
bool is_clang_banner(std::string_view output);

} // namespace buildprobe
