#pragma once

#include "probe/context.hpp"

// flag:, cxxflag:, fflag: and ldflag: questions.
namespace buildprobe {

/// Questions with equal keys can be asked together without one answering another.
std::string flag_batch_key(const ProbeContext& context, const Question& question);
/// The questions share a key.
Results answer_flags(const ProbeContext& context, const Questions& questions);

} // namespace buildprobe
