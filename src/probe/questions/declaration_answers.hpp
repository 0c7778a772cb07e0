#pragma once

#include "probe/context.hpp"

// What the compile of a `declaration_source` says of one question in it.
namespace buildprobe {

/// The part of a batch's step that concerns one question. Whole copies would grow with the square of the batch.
Step part_about(const Question& question, const Step& step);

/// Whether this error, the first in the question's own lines, can have no other cause than that its subject is missing.
bool proves_undeclared(const Question& question, std::string_view error);
/// The "no" for that, in words that do not depend on what else was asked.
Result undeclared(const Question& question, const Step& step);

/// The "no" for a symbol: question whose subject is a type.
Result names_a_type(const Question& question, const Step& step);
/// Whether it is that "no", or the one for a function that the C library has only as a stub.
bool found_declaration(const Result& result);

/// What the object says of the question at this place in its source. Nothing if only a link can tell.
std::optional<Result> answer_in_object(const Question& question, std::size_t place, const ToolResult& compiled);

} // namespace buildprobe
