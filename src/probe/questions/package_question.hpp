#pragma once

#include "probe/context.hpp"

namespace buildprobe {

/// Answers `package:NAME>=1.2,<2`: pkg-config knows the package, its version, which is the `value`, lies in the range,
/// and a program links with its flags. With no pkg-config for the target the answer is unknown.
Result answer_package(const ProbeContext& context, const Question& question);

} // namespace buildprobe
