#pragma once

#include "checks/check.hpp"

// Tells whether text that is not the system's lets one check of a batch change the result of another.
//
// `source_form` judges a check's source as it is written. But a header's macro can expand to a pragma, to assembly or
// to a brace, and a header's function is warned of, inlined or emitted according to all its users. The system's headers
// are written to be used by any code. For all others, the preprocessor shows what the compiler will see.
namespace buildprobe {

/// Whether the check may get code or macros from elsewhere than the compiler's own include folders. If not, there is no
/// need to `expand` it.
bool may_hold_own_text(const Check& check);

struct Expansion {
  std::string own_text;          ///< What the prelude becomes, without what comes from the system's headers.
  bool reads_own_header = false; ///< Also true of one that leaves no text.
  Words pieces;
};

/// Preprocesses the prelude and then the pieces, with the check's flags. Nothing if that fails, if a piece takes a
/// number from `__COUNTER__`, or if a macro that is not the system's holds a pragma.
std::optional<Expansion> expand(Invoker& invoker, const Check& check, const std::string& prelude, const Words& pieces);

/// Whether the expanded text has nothing whose effect depends on the code that follows it. Pure.
bool is_inert(std::string_view own_text);
/// Whether macros added nothing to a function that reaches beyond it or depends on its name. Pure.
bool stays_within(std::string_view written, std::string_view expanded);

} // namespace buildprobe
