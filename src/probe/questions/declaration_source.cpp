#include "probe/questions/declaration_source.hpp"

namespace buildprobe {
namespace {

constexpr std::string_view function_template = R"(#undef NAME
#if defined __stub_NAME || defined __stub___NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:s;";
static void buildprobe_use_INDEX(void) {}
#else
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:r;";
char NAME(void);
static void buildprobe_use_INDEX(void) { buildprobe_sink = (void *)&NAME; }
#endif
)";

constexpr std::string_view symbol_template = R"(#if defined NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:m;";
static void buildprobe_use_INDEX(void) {}
#elif defined __stub_NAME || defined __stub___NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:s;";
static void buildprobe_use_INDEX(void) {}
#else
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:r;";
static void buildprobe_use_INDEX(void) { buildprobe_sink = (void *)&NAME; }
#endif
)";

std::string mark_prefix(std::size_t index) { return "buildprobe:" + std::to_string(index) + ":"; }

/// Spells the size in decimal digits, so that nothing has to run.
std::string size_template(std::size_t index) {
  std::string text = "typedef char buildprobe_size_INDEX[sizeof(NAME) + 1];\nchar buildprobe_mark_INDEX[] = {";
  for (const char letter : mark_prefix(index))
    text += {'\'', letter, '\'', ','};
  for (std::string power = "1000000000"; !power.empty(); power.pop_back())
    text += "'0' + (sizeof(buildprobe_size_INDEX) - 1) / " + power + " % 10,";
  return text + "';'};\n";
}

std::string preamble(const Question& question) {
  const bool names_function = question.kind == QuestionKind::function || question.kind == QuestionKind::library;
  const std::string& header = question.kind == QuestionKind::header ? question.subject : question.detail;
  // glibc lists its stubs in a file that each of its headers includes.
  if (names_function)
    return "#if defined __has_include\n#if __has_include(<limits.h>)\n#include <limits.h>\n#endif\n#else\n#include "
           "<limits.h>\n#endif\n";
  return header.empty() ? "" : "#include <" + header + ">\n";
}

std::string file_name_of(std::size_t index) { return "buildprobe_question_" + std::to_string(index) + "_"; }

} // namespace

std::string declaration_source(const std::vector<Question>& questions) {
  std::string source = preamble(questions.front()) + "void *volatile buildprobe_sink;\n";
  std::string uses;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const Question& question = questions[index];
    const std::string& name = question.kind == QuestionKind::library ? question.detail : question.subject;
    if (question.kind == QuestionKind::header || name.empty())
      continue;
    const bool is_size = question.kind == QuestionKind::size;
    const std::string text =
        is_size ? size_template(index)
                : std::string(question.kind == QuestionKind::symbol ? symbol_template : function_template);
    source += "#line 1 \"" + file_name_of(index) + "\"\n" +
              replace_all(replace_all(text, "INDEX", std::to_string(index)), "NAME", name);
    if (!is_size)
      uses += "  buildprobe_use_" + std::to_string(index) + "();\n";
  }
  // A header may declare a main of its own, so there is one only where a link may follow.
  if (uses.empty() && questions.front().kind != QuestionKind::library)
    return source;
  return source + "#line 1 \"buildprobe_main\"\n#undef main\nint main(int count, char **words) {\n" + uses +
         "  return count + !words;\n}\n";
}

std::string constant_source(const Question& question) {
  return preamble(question) + "enum { buildprobe_constant = (" + question.subject + ") ? 1 : 0 };\n";
}

Mark read_mark(std::string_view object, std::size_t index) {
  const std::string prefix = mark_prefix(index);
  const std::size_t at = object.find(prefix);
  if (at == std::string::npos)
    return {};
  std::string_view text = object.substr(at + prefix.size(), 16);
  text = text.substr(0, text.find(';'));
  if (const auto size = parse_integer(text))
    return {Mark::Kind::size, std::to_string(*size)};
  return {text == "m"   ? Mark::Kind::macro
          : text == "s" ? Mark::Kind::stub
          : text == "r" ? Mark::Kind::reference
                        : Mark::Kind::absent,
          ""};
}

std::string_view first_error_in(std::string_view output, std::size_t index) {
  const std::string name = file_name_of(index);
  for (std::size_t at = output.find(name); at != std::string::npos; at = output.find(name, at + 1))
    if (const std::string_view line = output.substr(at, output.find('\n', at) - at); contains(line, "error"))
      return line;
  return {};
}

} // namespace buildprobe
