#pragma once

#include "probe/context.hpp"

// Which questions, other than probes, are asked together.
namespace buildprobe {

struct QuestionBatch {
  Questions questions;
  Results (*answer)(const ProbeContext&, const Questions&) = nullptr;
  int cost = 1; ///< In hundredths of a second, roughly.
};

/// Depends on the questions and the toolchain, but not on the number of jobs, so that cached commands come round again.
std::vector<QuestionBatch> plan_batches(const ProbeContext& context, const Questions& questions);

} // namespace buildprobe
