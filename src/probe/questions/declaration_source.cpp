#include "probe/questions/declaration_source.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "checks/source_form.hpp"
#include "model/question_forms.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::string_view function_template = R"(#undef NAME
#if defined __stub_NAME || defined __stub___NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:s;";
NO_REFERENCE
#else
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:r;";
char NAME(void);
REFERENCE
#endif
)";

constexpr std::string_view symbol_template = R"(#if defined NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:m;" buildprobe_text(NAME) ";";
NO_REFERENCE
#elif defined __stub_NAME || defined __stub___NAME
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:s;";
NO_REFERENCE
ABSENCE#else
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:r;";
REFERENCE
#endif
)";

/// In C++ the type could hide a name of a namespace that is in use. Clang lets an enumerator hide overloaded functions.
constexpr std::string_view absence_branch = R"(#elif defined __GNUC__ && !defined __cplusplus
char buildprobe_mark_INDEX[] = "buildprobe:INDEX:u;";
typedef struct { char buildprobe_new; } NAME;
NO_REFERENCE
)";

constexpr const char* sink_line = "static void *volatile buildprobe_sink;\n";

std::string mark_prefix(std::size_t index) { return format_text("buildprobe:{}:", index); }

/// Spells the size in decimal digits, so that nothing has to run.
std::string size_template(std::size_t index) {
  std::string text = "typedef char buildprobe_size_INDEX[sizeof(NAME) + 1];\nchar buildprobe_mark_INDEX[] = {";
  for (const char letter : mark_prefix(index))
    text += {'\'', letter, '\'', ','};
  for (std::string power = "1000000000"; !power.empty(); power.pop_back())
    text += "'0' + (sizeof(buildprobe_size_INDEX) - 1) / " + power + " % 10,";
  return text + "';'};\n";
}

/// The lines that take a symbol's address, that stand in where there is none to take, and that make either needed.
struct ReferenceLines {
  std::string_view reference, no_reference, use;
};

ReferenceLines reference_lines(ReferenceForm form) {
  if (form == ReferenceForm::in_code)
    return {"static void buildprobe_use_INDEX(void) { buildprobe_sink = (void *)&NAME; }",
            "static void buildprobe_use_INDEX(void) {}", "  buildprobe_use_INDEX();\n"};
  return {"static void *volatile buildprobe_address_INDEX = (void *)&NAME;",
          "static void *volatile buildprobe_address_INDEX;", "  &buildprobe_address_INDEX,\n"};
}

std::string main_function(const std::string& statements) {
  return "#line 1 \"buildprobe_main\"\n#undef main\nint main(int count, char **words) {\n" + statements +
         "  return count + !words;\n}\n";
}

std::string main_with_tables(const Words& tables) {
  std::string declarations, uses;
  for (const std::string& table : tables) {
    declarations += format_text("extern void *volatile *{}[];\n", table);
    uses += format_text("  buildprobe_sink = {};\n", table);
  }
  return declarations + main_function(uses);
}

/// A name in capitals that is no macro is seldom declared at all. Taking its address would fail the whole batch, while
/// declaring it shows that it is absent at no cost. If it does exist, that fails instead, and it is asked alone.
bool is_likely_absent(const Question& question) {
  return question.kind == CheckKind::symbol && !question.subject.starts_with("__") && is_in_capitals(question.subject);
}

std::string template_for(const Question& question, std::size_t index, const ReferenceLines& lines, bool shows_absence) {
  if (question.kind == CheckKind::type_size)
    return size_template(index);
  const std::string text = replace_all(question.kind == CheckKind::symbol ? symbol_template : function_template,
                                       "ABSENCE", shows_absence ? absence_branch : "");
  return replace_all(replace_all(text, "NO_REFERENCE", lines.no_reference), "REFERENCE", lines.reference);
}

/// A qualifier alone, such as `const`, passes for `int`. But a typedef's name after it is taken for the type, and then
/// no comma may follow. No object is declared, since `void` and scalable vectors allow none.
std::string demand_for_specifier(const std::string& type, std::size_t index) {
  const std::string start = type.substr(0, type.find_first_of("*["));
  if (contains(start, "("))
    return "";
  return format_text(" typedef int buildprobe_type_{0}; {{ typedef {1} buildprobe_type_{0}, buildprobe_same_{0}; }}",
                     index, start);
}

/// Lines of a block that compile only if the question's subject is a type.
std::string use_of_type(const std::string& type, std::size_t index) {
  // Any tag names a type once it is written down, so only a complete one counts. A typedef may be incomplete.
  if (names_a_tag(type) && !contains(type, "*"))
    return format_text("(void)sizeof({});", type);
  // A pointer needs the tag declared. One that is not is a new type in each prototype, so that the two conflict.
  if (names_a_tag(type))
    return format_text("void buildprobe_tag_{0}({1}); void buildprobe_tag_{0}({1}); (void)sizeof({1});", index, type);
  // No `*` can follow `int[2]` or `void (*)(int)`, and only a type can start a compound literal.
  if (type.find_first_of("([") != std::string::npos)
    return format_text("(void)sizeof(({}){{0}});", type);
  return format_text("(void)sizeof({} *);", type);
}

} // namespace

bool is_in_capitals(std::string_view name) {
  return std::none_of(name.begin(), name.end(), [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

bool names_a_tag(std::string_view type) {
  const std::string spaced = " " + replace_all(replace_all(type, "(", " "), ",", " ");
  return contains_any(spaced, {" struct ", " union ", " enum "});
}

// The code is in a function, so that a tag that it mentions is not declared for
// the next question, and is never reached, so that the object refers to nothing.
std::string compile_only_lines(const Question& question, std::size_t index) {
  // This is a statement if the name is a function, a variable or a constant, and an empty declaration if it is a type.
  // A keyword might pass for either, but not for a label.
  std::string use = format_text("{0}; goto {0}; {0}:;", question.subject);
  if (question.kind == CheckKind::type)
    use = use_of_type(question.subject, index) + demand_for_specifier(question.subject, index);
  // A bit-field has no size or address, and an array cannot be assigned, but each can be discarded.
  if (question.kind == CheckKind::member)
    use = format_text("(void)(({} *)0)->{};", member_name(question).type, member_name(question).field);
  const std::string function = format_text("void buildprobe_use_{}(void) {{ if (0) {{ {} }} }}\n", index, use);
  if (question.kind == CheckKind::declaration)
    return format_text("#ifndef {}\n{}#endif\n", question.subject, function);
  return function;
}

std::string file_name_of(std::size_t index) { return format_text("{}{}_", question_file_prefix, index); }

std::string preamble(const Question& question) {
  // glibc lists its stubs in a file that each of its headers includes.
  if (is_answered_by_link(question))
    return "#if defined __has_include\n#if __has_include(<limits.h>)\n#include <limits.h>\n#endif\n#else\n#include "
           "<limits.h>\n#endif\n";
  std::string lines;
  for (const std::string& definition : question.definitions)
    lines += format_text("#undef {0}\n#define {0} {1}\n", definition_name(definition), definition_value(definition));
  return lines + include_lines(question.headers);
}

bool is_answered_by_compile(const Question& question) {
  return question.kind == CheckKind::header || question.kind == CheckKind::member || question.kind == CheckKind::type ||
         question.kind == CheckKind::declaration;
}

bool is_answered_by_link(const Question& question) {
  return question.kind == CheckKind::function || question.kind == CheckKind::library;
}

const std::string& symbol_of(const Question& question) {
  return question.kind == CheckKind::library ? question.detail : question.subject;
}

std::string declaration_source(const std::vector<Question>& questions, ReferenceForm form, const Words& more_tables) {
  const ReferenceLines lines = reference_lines(form);
  std::string source = preamble(questions.front()) + sink_line;
  source += "#define buildprobe_quote(...) #__VA_ARGS__\n#define buildprobe_text(...) buildprobe_quote(__VA_ARGS__)\n";
  // A name that we declare or undefine comes last, where no other question can see that.
  std::string uses, last;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const Question& question = questions[index];
    const std::string& name = symbol_of(question);
    if (question.kind == CheckKind::header || name.empty())
      continue;
    const bool shows_absence = form != ReferenceForm::in_code && questions.size() > 1 && is_likely_absent(question);
    std::string& text = shows_absence || question.ignores_macro ? last : source;
    text += format_text("#line 1 \"{}\"\n", file_name_of(index));
    if (is_answered_by_compile(question)) {
      text += compile_only_lines(question, index);
      continue;
    }
    if (question.ignores_macro)
      text += format_text("#undef {}\n", name);
    const std::string number = std::to_string(index);
    text +=
        replace_all(replace_all(template_for(question, index, lines, shows_absence), "INDEX", number), "NAME", name);
    if (question.kind != CheckKind::type_size)
      uses += replace_all(lines.use, "INDEX", number);
  }
  source += last;
  // A header may declare a main of its own, so there is one only where a link may follow.
  if (uses.empty() && questions.front().kind != CheckKind::library)
    return source;
  if (form == ReferenceForm::in_code || uses.empty())
    return source + main_function(uses);
  const std::string table = format_text("{}{}", table_prefix, digest_of(source));
  source += format_text("#line 1 \"buildprobe_table\"\nvoid *volatile *{}[] = {{\n{}}};\n", table, uses);
  return form == ReferenceForm::in_table ? source : source + main_with_tables(concat({table}, more_tables));
}

std::string main_for_tables(const Words& tables) { return sink_line + main_with_tables(tables); }

std::string absence_source(const Question& question) {
  return format_text("{0}#ifndef {1}\ntypedef struct {{ char buildprobe_new; }} {1}; /* This compiles only if the name "
                     "is not declared. */\n#endif\n",
                     preamble(question), question.subject);
}

std::string constant_source(const Question& question) {
  return format_text("{0}#ifndef {1}\nenum {{ buildprobe_constant = ({1}) ? 1 : 0 }};\n#endif\nint buildprobe_real;\n",
                     preamble(question), question.subject);
}

std::string intrinsic_source(const Question& question) {
  constexpr std::string_view test = R"(#ifdef __clang__
typedef char buildprobe_intrinsic[__has_builtin(NAME) ? 1 : -1];
#else
typedef char buildprobe_intrinsic[__builtin_has_attribute(NAME, __always_inline__) ? 1 : -1];
#endif
)";
  return preamble(question) + replace_all(test, "NAME", question.subject);
}

std::string source_for_declared_function(const Question& question) {
  return replace_all(declaration_source({question}), format_text("\nchar {}(void);", symbol_of(question)), "");
}

Mark read_mark(std::string_view object, std::size_t index) {
  const std::string prefix = mark_prefix(index);
  const std::size_t at = object.find(prefix);
  if (at == std::string::npos)
    return {};
  constexpr std::size_t longest_mark = 300; // Far more than any function's name.
  const std::vector<std::string_view> fields = split(object.substr(at + prefix.size(), longest_mark), ';');
  const std::string_view text = fields.front();
  if (text == "m")
    return {Mark::Kind::macro, fields.size() > 2 ? std::string(fields[1]) : ""};
  if (const auto size = parse_integer(text))
    return {Mark::Kind::size, std::to_string(*size)};
  for (const auto& [letter, kind] : {std::pair("s", Mark::Kind::stub), std::pair("r", Mark::Kind::reference),
                                     std::pair("u", Mark::Kind::undeclared)})
    if (text == letter)
      return {kind};
  return {};
}

} // namespace buildprobe
