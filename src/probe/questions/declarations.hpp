#pragma once

#include "probe/context.hpp"

// header:, function:, symbol:, sizeof: and library: questions.
namespace buildprobe {

/// Questions with equal keys can be asked together without one answering another.
std::string declaration_batch_key(const ProbeContext& context, const Question& question);
/// The questions share a key.
Results answer_declarations(const ProbeContext& context, const Questions& questions);

} // namespace buildprobe
