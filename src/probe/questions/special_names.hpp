#pragma once

#include "probe/context.hpp"

// Names that a header gives, although they are no ordinary function or variable: enumerators, intrinsics, overloads
// and types. Each function gives nothing if the name is none of these, and an error if the compiler broke.
namespace buildprobe {

/// For a symbol: or decl: question whose own lines did not compile with these flags, as `failed` shows.
std::optional<Result> answer_without_address(const ProbeContext& context, const Words& flags, const Question& question,
                                             const Step& failed);
/// For a symbol that is declared, and that no library has.
std::optional<Result> answer_if_intrinsic(const ProbeContext& context, const Words& flags, const Question& question);

} // namespace buildprobe
