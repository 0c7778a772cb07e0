#include "frontends/cmake/intercept/configure_log.hpp"

#include "base/quote.hpp"
#include "checks/source_form.hpp"

namespace buildprobe::cmake {
namespace {

std::string log_escaped(std::string_view text) { return escape_terminal(replace_all(text, "\\", "\\\\")); }

std::string log_string(std::string_view text) {
  return "\"" + replace_all(replace_all(log_escaped(text), "\"", "\\\""), "\n", "\\n") + "\"\n";
}

std::string log_block(std::string_view text) {
  std::string block = "|\n";
  for (const auto line : split_lines(trim(text)))
    block += "        " + log_escaped(line) + "\n";
  return block;
}

std::string text_between(const std::string& text, std::string_view before, std::string_view after) {
  const auto start = text.find(before);
  return start == std::string::npos
             ? ""
             : text.substr(start + before.size(), text.find(after, start) - start - before.size());
}

/// The kind of check, and the name that it is about.
std::pair<std::string, std::string> classify_check(const Call& call, const Check& check, const Request& request) {
  if (check.form == CheckForm::function) {
    const auto function = text_between(join(check.required_flags, " ") + " ", "-DCHECK_FUNCTION_EXISTS=", " ");
    return {"function", function};
  }
  if (check.form == CheckForm::type_size)
    return {"type_size", text_between(check.code, "(sizeof(", "))\n")};
  if (call.source_variable == "_CSE_SOURCE")
    return {"symbol", text_between(check.code, "(&", "))[")};
  if (is_one_of(call.source_variable, {"_CIF_SOURCE_CONTENT", "_src_content"}))
    return {"header", join(opening_headers(check.code), ";")};
  if (call.source_variable != "_source")
    return {"other", ""};
  if (call.runs())
    return {"source_runs", ""};
  return {request["_lang_src"].empty() ? "source_compiles" : "flag", ""};
}

} // namespace

std::string log_event(const Call& call, const Check& check, const Request& request, bool builds,
                      const std::string& output, const std::optional<std::string>& run_status) {
  if (call.has("NO_LOG") || compare_versions(request["CMAKE_VERSION"], "3.26") < 0)
    return "";
  const auto [kind, subject] = classify_check(call, check, request);
  const std::string cached = call.cached ? "true" : "false";
  std::string event = "  -\n    kind: " + log_string(call.runs() ? "try_run-v1" : "try_compile-v1");
  event += "    buildprobe:\n      kind: " + log_string(kind) + "      subject: " + log_string(subject) +
           "      source: " + log_string(check.code);
  event += "    buildResult:\n      variable: " + log_string(call.result_variable) + "      cached: " + cached +
           "\n      stdout: " + log_block(output) + "      exitCode: " + (builds ? "0\n" : "1\n");
  if (run_status)
    event += "    runResult:\n      variable: " + log_string(call.run_variable) + "      cached: " + cached +
             "\n      exitCode: " + (parse_integer(*run_status) ? *run_status + "\n" : log_string(*run_status));
  return event;
}

std::string log_document(const std::string& events) { return "\n---\nevents:\n" + events + "...\n"; }

} // namespace buildprobe::cmake
