// Each entry is a title, the output of the build, and for some kinds the source. Only the titles of source checks name
// their variable.
#include "base/line_pattern.hpp"
#include "frontends/cmake/logs/log_entry.hpp"

namespace buildprobe {
namespace {

bool is_entry_title(std::string_view line) {
  return starts_with_any(line, {"Performing ", "Determining ", "Detecting "}) &&
         (line.ends_with(" output:") && contains(line, " with the following "));
}

/// What CMake logs about its compilers and the system between the entries.
bool ends_entry(std::string_view line) {
  return starts_with_any(line, {"The system is: ", "The target system is: ", "Parsed ", "Checking whether the "}) ||
         (line.starts_with("Compiling the ") && contains(line, " compiler identification source file"));
}

bool introduces_source(std::string_view line) {
  return line == "Source file was:" || line == "Source:" ||
         ((line.ends_with(".c:") || line.ends_with(".cxx:") || line.ends_with(".cpp:")) &&
          (line.starts_with("File ") || !contains(line, " ")));
}

LoggedCheck check_titled(std::string_view title) {
  static const std::vector<std::pair<LinePattern, CheckKind>> titles{
      {LinePattern(" SOURCE FILE Test {variable*} {verdict} with the following compile output"),
       CheckKind::source_runs},
      {LinePattern(" SOURCE FILE Test {variable} "), CheckKind::source_compiles},
      {LinePattern("Determining if the include file {subject*} exists "), CheckKind::header},
      {LinePattern("Determining if files {subject*} exist "), CheckKind::header},
      {LinePattern("Determining if the function {subject} exists in the {library*} passed"), CheckKind::library},
      {LinePattern("Determining if the function {subject} exists in the {library*} failed"), CheckKind::library},
      {LinePattern("Determining if the function {subject} exists "), CheckKind::function},
      {LinePattern("Determining if the {subject} exist "), CheckKind::symbol},
      {LinePattern("Determining size of {subject*} passed"), CheckKind::type_size},
      {LinePattern("Determining size of {subject*} failed"), CheckKind::type_size},
      {LinePattern(" compiler works "), CheckKind::own_compiler},
      {LinePattern("Detecting {language} compiler ABI info"), CheckKind::own_compiler}};
  LoggedCheck check{.answer = !contains(title, " failed with the following")};
  Captures captures;
  for (const auto& [pattern, kind] : titles) {
    if (!pattern.matches(title, captures))
      continue;
    check.kind = kind;
    for (const auto& [name, text] : captures)
      if (is_one_of(name, {"variable", "subject", "library"}))
        (name == "variable" ? check.variable : name == "subject" ? check.subject : check.library) = text;
    break;
  }
  return check;
}

} // namespace

std::vector<LoggedCheck> parse_text_log(std::string_view text) {
  std::vector<LoggedCheck> checks;
  enum class Part { none, output, source } part = Part::none;
  for (const std::string_view line : split_lines(text)) {
    if (is_entry_title(line)) {
      checks.push_back(check_titled(line));
      part = Part::output;
    } else if (ends_entry(line)) {
      part = Part::none;
    } else if (part == Part::output && introduces_source(line)) {
      part = Part::source;
    } else if (part != Part::none) {
      (part == Part::output ? checks.back().output : checks.back().source).append(line).append("\n");
    }
  }
  for (LoggedCheck& check : checks) {
    check.built = !contains_any(check.output, {": *** ", "ninja: build stopped", "Build FAILED", "NMAKE : fatal"});
    // A flag check is logged as a source check of this program.
    if (check.kind == CheckKind::source_compiles &&
        is_one_of(trim(check.source), {"int main(void) { return 0; }", "int main() { return 0; }"}))
      check.kind = CheckKind::compiler_flag;
  }
  return checks;
}

} // namespace buildprobe
