#pragma once

#include "checks/answer.hpp"

// Many projects check each header after all that they found before it. The longest of these checks passes through the
// state in which each shorter one ends, so one compile proves them all, provided that the headers emit no code
// and leave nothing for the compiler to judge at the end of the source.
namespace buildprobe::cmake {

/// Equal for checks that may lie on one chain; empty for one that is not C, or is more than headers and an empty main.
std::string chain_batch_key(const Check& check);

/// The answers that it proves, all of them yes, in the order of the checks. All have the same `chain_batch_key`.
Answers answer_chain(Invoker& invoker, const std::vector<const Check*>& checks);

} // namespace buildprobe::cmake
