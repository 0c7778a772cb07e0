#pragma once

#include "model/profile.hpp"

// The syntax of `when`. What its names stand for is settled in rule_book.hpp.
namespace buildprobe {

inline constexpr int max_condition_depth = 100;

/// One side of a comparison.
struct Operand {
  enum class Kind { literal, fact, value };
  Kind kind = Kind::literal;
  std::string text; ///< Without quotes; for `value(Q)`, the question.
};

struct Condition {
  /// The parser gives `question` for every name; those of options and backends become `decision` later.
  enum class Kind { question, decision, comparison, negation, all, any };
  Kind kind = Kind::all; ///< With no parts, `all` is true and `any` is false.
  Location where;
  std::string text; ///< The name, or the comparison's operator.
  Operand left, right;
  std::vector<Condition> parts;
};

/// Bad syntax and nesting beyond `max_condition_depth` are InputErrors at the source's place.
Condition parse_condition(const Sourced& source);

} // namespace buildprobe
