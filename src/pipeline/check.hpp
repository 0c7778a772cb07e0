#pragma once

#include "model/report.hpp"
#include "pipeline/steps.hpp"

namespace buildprobe {

/// Starts on what `answer_questions` will need for this one. It reads no catalog, and leaves errors to be met again.
void start_on_toolchain(Workspace& workspace, const std::string& question);

/// Answers single questions. If the toolchain is unusable, each answer is an error, never a "no", and a finding says
/// why.
Report answer_questions(Workspace& workspace, const Words& questions, const ProgressFactory& make_progress);

} // namespace buildprobe
