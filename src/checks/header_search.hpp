#pragma once

#include "checks/check.hpp"

// A configure asks for many headers of other systems. One run of the preprocessor, which opens none of them, says "no"
// to all that are absent. It says nothing of the others, which may be there and still not compile.
namespace buildprobe {

/// Those of the headers that the compiler cannot find, each with the part of the run that shows it. Empty if the run
/// fails, as it does without `__has_include`, or cannot tell a real header from a made-up one.
std::map<std::string, Step> find_absent_headers(Invoker& invoker, const Compiler& compiler, const Words& flags,
                                                const Words& headers);

/// Equal for checks that look for headers in the same places; empty for one that such a search cannot answer.
std::string header_search_key(const Check& check);
/// Those of the headers that `check` would not find.
Words absent_headers(Invoker& invoker, const Check& check, const Words& headers);

} // namespace buildprobe
