// Each entry is a title, the output of the build, and for some kinds the source. Only the titles of source checks name
// their variable.
#include "base/line_pattern.hpp"
#include "frontends/cmake/logs/log_entry.hpp"

namespace buildprobe::cmake {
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

LogEntry entry_titled(std::string_view title) {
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
      {LinePattern(" compiler works "), CheckKind::toolchain},
      {LinePattern("Detecting {language} compiler ABI info"), CheckKind::toolchain}};
  LogEntry entry{.answer = !contains(title, " failed with the following")};
  Captures captures;
  for (const auto& [pattern, kind] : titles) {
    if (!pattern.matches(title, captures))
      continue;
    entry.kind = kind;
    const std::map<std::string_view, std::string*> fields{
        {"variable", &entry.variable}, {"subject", &entry.subject}, {"library", &entry.library}};
    for (const auto& [name, text] : captures)
      if (fields.contains(name))
        *fields.at(name) = text;
    break;
  }
  return entry;
}

} // namespace

std::vector<LogEntry> parse_text_log(std::string_view text) {
  std::vector<LogEntry> entries;
  enum class Part { none, output, source } part = Part::none;
  for (const std::string_view line : split_lines(text)) {
    if (is_entry_title(line)) {
      entries.push_back(entry_titled(line));
      part = Part::output;
    } else if (ends_entry(line)) {
      part = Part::none;
    } else if (part == Part::output && introduces_source(line)) {
      part = Part::source;
    } else if (part != Part::none) {
      std::string& text_so_far = part == Part::output ? entries.back().output : entries.back().source;
      text_so_far.append(line).append("\n");
    }
  }
  for (LogEntry& entry : entries) {
    entry.built = !contains_any(entry.output, {": *** ", "ninja: build stopped", "Build FAILED", "NMAKE : fatal"});
    // A flag check is logged as a source check of this program.
    if (entry.kind == CheckKind::source_compiles &&
        is_one_of(trim(entry.source), {"int main(void) { return 0; }", "int main() { return 0; }"}))
      entry.kind = CheckKind::compiler_flag;
  }
  return entries;
}

} // namespace buildprobe::cmake
