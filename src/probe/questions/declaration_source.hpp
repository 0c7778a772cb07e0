#pragma once

#include "model/question.hpp"

// The C source that asks about declarations, and the answers that it leaves in its object file.
//
// Nothing is run, so that it works for any target. Each question leaves a mark, a string such as "buildprobe:3:m;" in
// the object's data, that tells which branch of its `#if` the preprocessor took, or spells out a size. Pure.
namespace buildprobe {

/// The definitions and `#include` lines that a question's source starts with. Questions that share a source have the
/// same.
std::string preamble(const Question& question);
/// Whether the answer is yes exactly if `declaration_source` compiles for it: header:, member:, type: and decl:.
bool is_answered_by_compile(const Question& question);
/// Whether it asks the libraries and no header: function: and library:.
bool is_answered_by_link(const Question& question);

/// Where a source takes the addresses of its symbols.
enum class ReferenceForm {
  in_code, ///< Works for every symbol.
  /// In a table that main refers to, whose name starts with `table_prefix` and differs between sources. Quicker, since
  /// each function costs GCC half a millisecond. It does not compile where an address is no constant, as for
  /// thread-local variables.
  in_data,
  /// The same without a main, since the first function costs GCC a third of a small compile.
  in_table
};
inline constexpr std::string_view table_prefix = "buildprobe_table_";

/// Holds each question under a file name of its own, by which errors are told apart. In the form `in_data`, main also
/// refers to `more_tables`, which are those of other objects.
std::string declaration_source(const std::vector<Question>& questions, ReferenceForm form = ReferenceForm::in_code,
                               const Words& more_tables = {});
/// A program that needs these tables, so that no linker can discard what they refer to.
std::string main_for_tables(const Words& tables);
/// What a batch compiled for a symbol whose mark is `undeclared`, without the other questions.
std::string absence_source(const Question& question);
/// Compiles if the symbol is a macro, or a constant such as an enumerator, which has no address.
std::string constant_source(const Question& question);

/// Compiles if calls of the symbol need no library: it is the compiler's own, or is always inlined.
std::string intrinsic_source(const Question& question);
/// The source for one function, less our own declaration of it. For when a forced include has declared it.
std::string source_for_declared_function(const Question& question);

/// What the preprocessor and compiler made of one question.
struct Mark {
  enum class Kind { absent, macro, stub, reference, undeclared, size };
  Kind kind = Kind::absent;
  std::string text; ///< The size, or what the macro expands to.
};
Mark read_mark(std::string_view object, std::size_t index);

/// The file name of the question at this place in a source, which is where its errors are located.
std::string file_name_of(std::size_t index);
inline constexpr std::string_view question_file_prefix = "buildprobe_question_";

/// The name that a question is about; empty for a library alone.
const std::string& symbol_of(const Question& question);

/// Whether it has no small letter, as is usual for constants.
bool is_in_capitals(std::string_view name);

/// Whether the type is written with `struct`, `union` or `enum`.
bool names_a_tag(std::string_view type);

/// What follows the preamble for a member:, type: or decl: question. It compiles only if the answer is yes.
std::string compile_only_lines(const Question& question, std::size_t index);

} // namespace buildprobe
