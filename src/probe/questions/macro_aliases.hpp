#pragma once

#include "probe/context.hpp"

// A header may define a name as a macro for another function, as a stand-alone libiconv does with `iconv_open`. Code
// that uses the name then needs that other function, so "the macro is defined" is not yet an answer.
namespace buildprobe {

/// The name that a macro stands for or calls, from its definition as `-dM` prints it after the name: " other" or
/// "(a,b) other(a, b, 0)". Empty if it is anything else, such as a constant or an expression. Pure.
std::string alias_in_definition(std::string_view definition);

/// For symbol: questions about one header whose names are macros, each with what that name alone expands to. Gives the
/// name that each stands for, if any, by the question's text. That may be its own, as after `#define stdin stdin`. If
/// the compiler breaks meanwhile, the question's entry in `results` becomes that error.
std::map<std::string, std::string> find_aliases(const ProbeContext& context, const Words& flags, Results& results,
                                                const std::vector<std::pair<Question, std::string>>& macros);

} // namespace buildprobe
