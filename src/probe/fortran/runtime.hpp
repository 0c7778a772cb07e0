#pragma once

#include "probe/context.hpp"

// What the link of a C or C++ compiler must add for Fortran objects. It is what the Fortran driver would hand to the
// linker under its flags, less what the other driver hands over anyway.
namespace buildprobe {

struct FortranRuntime {
  Words link_flags, libraries;
  bool is_known = true; ///< Not if the Fortran driver does not tell its commands.
};

/// `flags` are those of the Fortran compile, and `job` is the link that `linker` is to do.
FortranRuntime fortran_runtime(const ProbeContext& context, const Words& flags, const Compiler& linker,
                               const LinkJob& job);

} // namespace buildprobe
