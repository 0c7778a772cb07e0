// A recursive-descent parser for the conditions of profiles, with one token of lookahead:
//
//   any     = all {"or" all}
//   all     = factor {"and" factor}
//   factor  = "not" factor | "(" any ")" | "true" | "false" | leaf
//   leaf    = operand [("==" | "!=" | "<" | "<=" | ">" | ">=") operand]
//   operand = STRING | NUMBER | NAME | "value(" NAME ")" | "runs(" NAME ")"
//
// A NAME may be any question, such as `header:sys/epoll.h`, so it runs to the next blank, bracket or operator.
#include "resolve/condition.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

struct ConditionToken {
  enum class Kind { word, string, backticked, symbol, end };
  Kind kind = Kind::end;
  std::string text;

  bool is(std::string_view spelling) const { return (kind == Kind::word || kind == Kind::symbol) && text == spelling; }
  bool compares() const { return kind == Kind::symbol && is_one_of(text, {"==", "!=", "<", "<=", ">", ">="}); }
  bool is_name() const {
    return kind == Kind::backticked || (kind == Kind::word && !is_one_of(text, {"and", "or", "not"}));
  }
  bool is_number() const {
    std::string_view digits = text;
    if (digits.starts_with('-'))
      digits.remove_prefix(1);
    return kind == Kind::word && !digits.empty() && digits.front() != '.' &&
           digits.find_first_not_of("0123456789.") == std::string::npos;
  }
  std::string shown() const { return kind == Kind::end ? "the end" : format_text("'{}'", text); }
};

class ConditionParser {
public:
  explicit ConditionParser(const Sourced& source) : source_(source), rest_(source.text) { advance(); }

  Condition parse() {
    Condition condition = any(0);
    if (next_.kind != Token::Kind::end) {
      const char* hint = next_.is_name() ? " (a question with spaces goes in backticks)" : "";
      fail(format_text("expected `and`, `or` or the end, but found {}{}", next_.shown(), hint));
    }
    return condition;
  }

private:
  using Token = ConditionToken;

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(source_.where, "in the condition, " + message);
  }

  std::string take_text(std::size_t length) {
    std::string text(rest_.substr(0, length));
    rest_.remove_prefix(text.size());
    return text;
  }

  Token scan() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (rest_.empty())
      return {};
    const char first = rest_.front();
    if (first == '\'' || first == '"' || first == '`') {
      const std::size_t close = rest_.find(first, 1);
      if (close == std::string::npos)
        fail(format_text("a {} is never closed", first));
      const Token::Kind kind = first == '`' ? Token::Kind::backticked : Token::Kind::string;
      return {kind, take_text(close + 1).substr(1, close - 1)};
    }
    if (starts_with_any(rest_, {"==", "!=", "<=", ">="}))
      return {Token::Kind::symbol, take_text(2)};
    if (contains("()<>", {&first, 1}))
      return {Token::Kind::symbol, take_text(1)};
    if (contains("=!&|", {&first, 1}))
      fail(format_text("'{}' means nothing; write `==`, `not`, `and` or `or`", first));
    // In `flag:-std=c11` and `package:zlib>=1.2`, the operator is part of the question.
    if (starts_with_any(rest_, {"flag:", "cxxflag:", "fflag:", "ldflag:", "package:"}))
      return {Token::Kind::word, take_text(rest_.find_first_of(" \t\r\n()"))};
    std::size_t end = rest_.find_first_of(" \t\r\n()<>=!&|");
    // So is the sign in `decl:x@x.h,-DLEVEL=2`.
    while (end != std::string::npos && rest_[end] == '=' && !rest_.substr(end).starts_with("==") &&
           contains_any(rest_.substr(0, end), {"@-D", ",-D"}))
      end = rest_.find_first_of(" \t\r\n()<>=!&|", end + 1);
    return {Token::Kind::word, take_text(end)};
  }

  Token advance() { return std::exchange(next_, scan()); }

  bool accept(std::string_view spelling) {
    const bool matches = next_.is(spelling);
    if (matches)
      advance();
    return matches;
  }

  void expect_close() {
    if (!accept(")"))
      fail("expected ')', but found " + next_.shown());
  }

  Condition node(Condition::Kind kind, std::string text = "") const { return {kind, source_.where, std::move(text)}; }

  static Condition unwrap_single(Condition chain) {
    if (chain.parts.size() == 1)
      return std::move(chain.parts.front());
    return chain;
  }

  Condition any(int depth) {
    Condition chain = node(Condition::Kind::any);
    do
      chain.parts.push_back(all(depth));
    while (accept("or"));
    return unwrap_single(std::move(chain));
  }

  Condition all(int depth) {
    Condition chain = node(Condition::Kind::all);
    do
      chain.parts.push_back(factor(depth));
    while (accept("and"));
    return unwrap_single(std::move(chain));
  }

  Condition factor(int depth) {
    if (depth > max_condition_depth)
      fail(format_text("brackets and `not` are nested more than {} deep", max_condition_depth));
    if (accept("not")) {
      Condition negation = node(Condition::Kind::negation);
      negation.parts.push_back(factor(depth + 1));
      return negation;
    }
    if (accept("(")) {
      Condition inner = any(depth + 1);
      expect_close();
      return inner;
    }
    if (accept("true"))
      return node(Condition::Kind::all);
    if (accept("false"))
      return node(Condition::Kind::any);
    return leaf();
  }

  Condition leaf() {
    Operand left = operand();
    if (left.text.starts_with("attribute:") && next_.is("("))
      fail("an attribute with arguments goes in backticks, as in `attribute:aligned(16)`");
    if (next_.compares()) {
      Condition comparison = node(Condition::Kind::comparison, advance().text);
      comparison.left = std::move(left);
      comparison.right = operand();
      return comparison;
    }
    if (left.kind == Operand::Kind::value)
      fail(format_text("value({}) is neither true nor false; compare it with something", left.text));
    if (left.kind == Operand::Kind::literal)
      fail(format_text("'{}' is neither true nor false; compare it with something", left.text));
    return node(Condition::Kind::question, std::move(left.text));
  }

  /// Every name comes back as a fact; `leaf` makes a question of one that is not compared with anything.
  Operand operand() {
    const Token token = advance();
    if (token.kind == Token::Kind::string || token.is_number())
      return {Operand::Kind::literal, token.text};
    if (!token.is_name())
      fail("expected a question, an option, a fact or a literal, but found " + token.shown());
    if (!(token.is("value") || token.is("runs")) || !accept("("))
      return {Operand::Kind::fact, token.text};
    const Token argument = advance();
    if (!argument.is_name())
      fail(format_text("expected a question after {}(, but found {}", token.text, argument.shown()));
    expect_close();
    if (token.is("value"))
      return {Operand::Kind::value, argument.text};
    return {Operand::Kind::fact, format_text("runs({})", argument.text)};
  }

  const Sourced& source_;
  std::string_view rest_;
  Token next_;
};

} // namespace

Condition parse_condition(const Sourced& source) {
  // Text pasted from a web page may hold no-break spaces, which would pass for part of a header's name.
  const Sourced plain{replace_all(source.text, "\xC2\xA0", " "), source.where};
  return ConditionParser(plain).parse();
}

} // namespace buildprobe
