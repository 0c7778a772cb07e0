#pragma once

#include "model/question.hpp"

// The C source that asks about declarations, and the answers that it leaves in its object file. Pure.
namespace buildprobe {

/// Includes the questions' one header, and holds each question under a file name of its own, by which errors are told
/// apart.
std::string declaration_source(const std::vector<Question>& questions);
/// Compiles if the symbol is a constant, such as an enumerator, which has no address.
std::string constant_source(const Question& question);

/// What the preprocessor and compiler made of one question.
struct Mark {
  enum class Kind { absent, macro, stub, reference, size };
  Kind kind = Kind::absent;
  std::string size;
};
Mark read_mark(std::string_view object, std::size_t index);

/// The first error that the compiler reports within a question; empty if none.
std::string_view first_error_in(std::string_view output, std::size_t index);

} // namespace buildprobe
