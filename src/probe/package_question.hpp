#pragma once

#include "model/question.hpp"
#include "probe/workbench.hpp"

namespace buildprobe {

/// Answers `package:NAME>=1.2,<2`: pkg-config knows the package, its version, which is the `value`, lies in the range,
/// and a program links with its flags. With no pkg-config for the target the answer is unknown. `compiler` holds only
/// those of the user's flags that questions get.
Result answer_package(Workbench& workbench, const Toolchain& toolchain, const Compiler& compiler,
                      const Question& question);

} // namespace buildprobe
