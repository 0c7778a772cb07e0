#pragma once

#include "invoke/invoker.hpp"

namespace buildprobe {

/// Those of the headers that the compiler cannot find, from one run of the preprocessor that opens none of them. Each
/// comes with the part of that run that shows it. Empty if the run fails, as it does without `__has_include`.
std::map<std::string, Step> find_absent_headers(Invoker& invoker, const Compiler& compiler, const Words& flags,
                                                const Words& headers);

} // namespace buildprobe
