#pragma once

#include "model/report.hpp"
#include "pipeline/steps.hpp"

namespace buildprobe {

/// Answers single questions. If the toolchain is unusable, each answer is an error, never a "no", and a finding says
/// why.
Report answer_questions(Workspace& workspace, const Words& questions, const ProgressFactory& make_progress);

} // namespace buildprobe
