#pragma once

#include "probe/context.hpp"

namespace buildprobe {

/// Answers header: questions about different headers. Each that exists is compiled in a translation unit of its own.
Results answer_headers(const ProbeContext& context, const Questions& questions);
/// What a failed compile says of a question about `header`.
Result header_failure(const std::string& header, const ToolResult& compiled);

} // namespace buildprobe
