#pragma once

#include "checks/answer.hpp"

// Checks of warning flags share one compile of their empty program. It rests on this: a flag that only enables a
// warning can add messages and never removes one, so if the compiler is silent under all, it is silent under each.
namespace buildprobe::cmake {

/// Equal for checks that may share such a compile; empty for one that may not.
std::string flag_batch_key(const Check& check);

/// The answers that it proves, all of them yes, in the order of the checks. All have the same `flag_batch_key`.
Answers answer_flags_together(Invoker& invoker, const std::vector<const Check*>& checks);

} // namespace buildprobe::cmake
