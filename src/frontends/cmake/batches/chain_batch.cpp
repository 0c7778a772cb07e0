#include "frontends/cmake/batches/chain_batch.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "checks/batch.hpp"
#include "checks/expansion.hpp"
#include "checks/source_form.hpp"
#include "frontends/cmake/batches/kinds.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

// What check_include_files writes before and after the headers.
constexpr const char* opening_comment = "/* */\n";
constexpr const char* empty_main = "\n\nint main(void){return 0;}\n";

/// A chain costs the long compile, and a control that is compiled twice and linked, so it must answer more than three.
/// When the longest few all fail, an early header is at fault, and the shorter ones would fail too.
constexpr BatchLimits chain_limits{.smallest = 4, .halves = false, .most_attempts = 3};

Check with_code(Check check, std::string code) {
  check.compile.code = std::move(code);
  return check;
}

/// After each header comes what stands for the end of a shorter check: a function, which a half-open one rejects.
std::string chain_source(const Words& headers) {
  std::string code;
  for (std::size_t index = 0; index < headers.size(); ++index)
    code += format_text("#include <{}>\n#ifdef main\n#error main is renamed\n#endif\n"
                        "static __inline__ __attribute__((__unused__)) int buildprobe_end_{}(void) {{ return 0; }}\n",
                        headers[index], index);
  return code + empty_main;
}

/// Whether the line is a pragma that may open a region, which the compiler wants closed by the end of the source.
bool may_open_region(std::string_view line) {
  const std::string_view text = trim(line);
  return text.starts_with("#pragma") && !starts_with_any(text, {"#pragma GCC diagnostic", "#pragma clang diagnostic",
                                                                "#pragma GCC visibility", "#pragma pack"});
}

/// Whether preprocessed C has a `static` with neither a body nor a value. The compiler judges its type or its alias
/// only at the end of the source, and need not emit it.
bool has_tentative_static(std::string_view text) {
  constexpr std::string_view word = "static";
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if ((at > 0 && in_identifier(text[at - 1])) || !mentions(text.substr(at, word.size() + 1), word))
      continue;
    const std::string_view declarator = text.substr(at, text.find_first_of(";{=", at) - at);
    const std::string_view rest = text.substr(at + declarator.size());
    const bool has_body = trim(declarator).ends_with(')') && rest.starts_with('{');
    if (!has_body && !rest.starts_with('='))
      return true;
  }
  return false;
}

class ChainBatch final : public Batch {
public:
  ChainBatch(Invoker& invoker, const std::vector<const Check*>& checks)
      : answers(checks.size()), invoker_(invoker), first_(*checks.front()) {
    for (const Check* check : checks)
      headers_.push_back(opening_headers(check->compile.code));
  }

  std::optional<Check> combine(const Members& members) override {
    if (on_longest_chain(members).size() < chain_limits.smallest)
      return std::nullopt;
    return bare_compile(chain_source(headers_[longest(members)]));
  }

  Blame judge(const Members& members, const BuildResult& result) override {
    if (!result.ok() || !result.compiled.step.output.empty() || !reads_only_the_system(longest(members)))
      return {.suspects = {longest(members)}};
    if (may_leave_something_open(longest(members)))
      return {};
    // The chain is not linked. If its object is that of the empty program, it links as that one does.
    const std::optional<Answer> control = answer_alone(invoker_, with_code(first_, empty_main));
    const ToolResult empty = build_check(invoker_, bare_compile(empty_main)).compiled;
    if (!control || !control->builds || !empty.ok() || *empty.artifact.bytes != *result.compiled.artifact.bytes)
      return {};
    Blame blame{.settled = on_longest_chain(members)};
    for (const std::size_t member : blame.settled)
      answers[member] = passed_in_batch();
    return blame;
  }

  Answers answers;

private:
  /// Without debugging information, which would describe the headers' types.
  Check bare_compile(std::string code) const {
    return compile_check(first_.compiler, {.flags = concat(first_.compile.flags, {"-g0"}), .code = std::move(code)});
  }

  /// Any other header may leave open what a later one closes, in more ways than a function between them can show.
  bool reads_only_the_system(std::size_t member) const {
    const Check check = with_code(first_, include_lines(headers_[member]));
    if (!may_hold_own_text(check))
      return true;
    const std::optional<Expansion> expansion = expand(invoker_, check, check.compile.code, {});
    return expansion && !expansion->reads_own_header;
  }

  /// Whether a shorter check could fail at its end on what a later header puts right.
  bool may_leave_something_open(std::size_t member) const {
    const ToolResult expanded = invoker_.compile(
        first_.compiler, {Depth::preprocess, concat(first_.compile.flags, {"-P"}), include_lines(headers_[member])});
    const auto lines = split_lines(expanded.printed);
    return !expanded.ok() || has_tentative_static(expanded.printed) ||
           std::any_of(lines.begin(), lines.end(), may_open_region);
  }

  std::size_t longest(const Members& members) const {
    return *std::max_element(members.begin(), members.end(), [&](std::size_t left, std::size_t right) {
      return headers_[left].size() < headers_[right].size();
    });
  }

  /// Those whose headers are the first of the longest one's.
  Members on_longest_chain(Members members) const {
    const Words& whole = headers_[longest(members)];
    std::erase_if(members, [&](std::size_t member) {
      return !std::equal(headers_[member].begin(), headers_[member].end(), whole.begin());
    });
    return members;
  }

  Invoker& invoker_;
  const Check& first_;
  std::vector<Words> headers_;
};

} // namespace

std::string chain_batch_key(const Check& check) {
  const Words headers = opening_headers(check.compile.code);
  // C++ instantiates templates at the end of the source, and allows a function within an open namespace.
  if (check.compiler.language != Language::c || headers.size() < 2 ||
      check.compile.code != opening_comment + include_lines(headers) + empty_main ||
      check.output_use != OutputUse::never || check.link.keeps_output ||
      (warnings_may_decide(check) && has_trait(check.compile.flags, sees_system_headers)))
    return "";
  return Hasher().add("chain").add(with_code(check, headers.front()).key()).digest();
}

Answers answer_chain(Invoker& invoker, const std::vector<const Check*>& checks) {
  ChainBatch batch(invoker, checks);
  settle_together(invoker, batch, all_members(checks.size()), chain_limits);
  return std::move(batch.answers);
}

} // namespace buildprobe::cmake
