#include "probe/context.hpp"

#include "model/macro_tests.hpp"
#include "probe/sanity.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view macro_is_missing = "the flags did not enable ";

/// Where in a generated source a message stands depends on what else was asked with it.
std::string without_position(const std::string& line) {
  for (const std::string_view mark : {"error: ", "Error: ", "undefined reference"})
    if (const std::size_t at = line.find(mark);
        at != std::string::npos && contains_any(line.substr(0, at), {"probe", ".s:", "{standard input}"}))
      return line.substr(mark.ends_with(' ') ? at + mark.size() : at);
  return line;
}

} // namespace

Result yes_because(std::vector<Step> evidence) {
  Result result;
  result.builds = Builds::yes;
  result.evidence = std::move(evidence);
  return result;
}

Result no_because(Cause cause, std::string reason, std::vector<Step> evidence) {
  Result result = yes_because(std::move(evidence));
  result.builds = Builds::no;
  result.cause = cause;
  result.reason = std::move(reason);
  return result;
}

Result failure_of(const ToolResult& built) {
  const Step& step = built.step;
  const std::string words = without_position(decisive_line(step.output));
  if (built.broke()) {
    const bool late = built.status == ToolResult::Status::timed_out;
    Result result =
        no_because(late ? Cause::timeout : Cause::compiler_crash,
                   late ? "the compiler did not finish in time"
                        : "the compiler broke down (" + step.end + ")" + (words.empty() ? "" : ": " + words),
                   {step});
    result.builds = Builds::error;
    return result;
  }
  for (const std::string_view line : split_lines(step.output))
    if (const std::size_t at = line.find(macro_is_missing); at != std::string::npos && contains(line, "error"))
      return no_because(Cause::ignored_flag, replace_all(line.substr(at), "\"", ""), {step});
  return no_because(classify_failure(step.output, step.stage), words, {step});
}

Result unknown_without_link(std::vector<Step> evidence) {
  Result result = no_because(Cause::none, "only a link could tell, and --compile-only forbids it", std::move(evidence));
  result.builds = Builds::unknown;
  return result;
}

std::string require_any_macro(const Words& macros) {
  if (macros.empty())
    return {};
  return "\n#if !(" + macro_condition(join(macros, " or ")) + ")\n#error " + std::string(macro_is_missing) +
         macros.front() + "\n#endif\n";
}

Words new_complaints(const ProbeContext& context, const Compiler& compiler, const BaseFlags& base, const Step& step) {
  Words complaints = flag_complaints(step.output);
  if (complaints.empty())
    return complaints;
  const bool compile_only = step.stage != Stage::link;
  const Words known =
      flag_complaints(build_control(context.invoker, with_base_flags(compiler, base), compile_only).step.output);
  std::erase_if(complaints, [&](const std::string& line) { return has_word(known, line); });
  return complaints;
}

Result ignored_flag(const std::string& complaint, const Step& step) {
  const bool unknown = contains_any(complaint, {"unknown", "unrecogni"});
  return no_because(unknown ? Cause::unknown_flag : Cause::ignored_flag, complaint, {step});
}

} // namespace buildprobe
