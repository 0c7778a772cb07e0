// A project's C++ files often see what a check in C misses, since C++ compilers define _GNU_SOURCE and have headers and
// types of their own. A hint is given only after the question was asked again in that way.
//
// Most names that are missing belong to other systems, and asking each again would double the cost of a run. So all the
// headers concerned are preprocessed once, in the widest way, and only a name that appears in the result is asked
// again.
#include "probe/questions/hints.hpp"

#include "base/format.hpp"
#include "checks/source_form.hpp"
#include "exec/parallel.hpp"
#include "model/question_forms.hpp"
#include "probe/questions/declaration_answers.hpp"
#include "probe/questions/declaration_source.hpp"
#include "probe/questions/declarations.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr const char* gnu_source = "_GNU_SOURCE";

/// Whether a header that C does not find may lie in the folders of the C++ library.
bool may_be_of_cxx_library(const std::string& header) {
  return !header.ends_with(".h") || starts_with_any(header, {"cxxabi", "bits/", "ext/", "tr1/"});
}

/// The word that a header must hold if it is to have the question's subject.
std::string_view deciding_word(const Question& question) {
  std::string_view text = question.subject;
  if (question.kind == CheckKind::member)
    text = text.substr(0, text.find('['));
  text = trim(text.substr(0, text.find_first_of("*([<")));
  return text.substr(text.find_last_of(" .:") + 1);
}

/// Whether it is a "no" of the compiler's. No definition mends a stub, a type, or what the linker does not find.
bool lacks_declaration(const Result& result) {
  if (result.builds != Builds::no || result.evidence.empty())
    return false;
  return result.cause == Cause::missing_header ||
         (result.evidence.back().stage != Stage::link && !found_declaration(result));
}

class HintFinder {
public:
  explicit HintFinder(const ProbeContext& context)
      : context_(context), compiler_(context.compiler(Language::c)),
        flags_(base_flags(Purpose::declaration, compiler_, context.toolchain).compile) {}

  /// Those of the undeclared names that the headers mention under `_GNU_SOURCE` or in C++.
  Questions mentioned(const Questions& questions) const {
    std::map<Words, Questions> by_definitions;
    for (const Question& question : questions)
      by_definitions[question.definitions].push_back(question);
    Questions found;
    for (const auto& [definitions, own] : by_definitions) {
      Question all{.definitions = concat(definitions, {gnu_source})};
      for (const Question& question : own)
        append_new(all.headers, question.headers);
      const std::optional<std::string> text = preprocessed(preamble(all));
      for (const Question& question : own) {
        const std::string word(deciding_word(question));
        if (!text || is_one_of(word, {"bool", "wchar_t", "char8_t", "char16_t", "char32_t"}) || mentions(*text, word))
          found.push_back(question);
      }
    }
    return found;
  }

  Results answers_with_gnu_source(Questions questions) const {
    const auto has_it = [](const Question& question) { return has_word(question.definitions, gnu_source); };
    std::erase_if(questions, has_it);
    Results answers;
    if (compiler_.macros.contains(gnu_source) || questions.empty())
      return answers;
    for (Question& question : questions)
      question.definitions.emplace_back(gnu_source);
    return answer_declarations(context_, questions);
  }

  /// The C compiler's driver is asked, so that no other compiler has to be found and identified for a hint.
  bool compiles_as_cxx(Question question) const {
    // These forms are valid in C++ too, and overloads have no one address.
    if (question.kind == CheckKind::symbol)
      question.kind = CheckKind::declaration;
    if (question.kind == CheckKind::type_size) {
      question.kind = CheckKind::type;
      question.subject += "[1]";
    }
    return info_of(compiler_).has_gnu_driver &&
           context_.invoker.compile(compiler_, {Depth::object, cxx_flags(), declaration_source({question})}).ok();
  }

  void survey_cxx() const {
    if (info_of(compiler_).has_gnu_driver && context_.invoker.store().enabled())
      context_.invoker.inputs_of(compiler_, CompileJob{.flags = concat(cxx_flags(), {"-dD"})});
  }

private:
  Words cxx_flags() const { return concat(without_roles(flags_, {FlagRole::standard}), {"-xc++"}); }

  /// With the definitions of macros. Nothing if the headers cannot be had together.
  std::optional<std::string> preprocessed(const std::string& source) const {
    if (info_of(compiler_).has_gnu_driver)
      for (const Words& flags : {cxx_flags(), flags_})
        if (ToolResult listed =
                context_.invoker.compile(compiler_, {Depth::preprocess, concat(flags, {"-dD"}), source});
            listed.ok())
          return std::move(listed.printed);
    return std::nullopt;
  }

  const ProbeContext& context_;
  const Compiler& compiler_;
  Words flags_;
};

} // namespace

bool expects_hints(const Questions& questions) {
  constexpr std::ptrdiff_t fewest_with_a_no =
      16; // A project that asks for so many names asks for some of other systems.
  return std::count_if(questions.begin(), questions.end(), [](const Question& question) {
           return question.language == Language::c && question.kind != CheckKind::header &&
                  !is_answered_by_link(question);
         }) >= fewest_with_a_no;
}

void start_on_hints(const ProbeContext& context) { HintFinder(context).survey_cxx(); }

void add_hints(const ProbeContext& context, const Questions& questions, Results& results) {
  Questions undeclared, in_failing_header, in_absent_header;
  for (const Question& question : questions) {
    const Result& result = results.at(question.text);
    if (question.language != Language::c || is_answered_by_link(question) || !lacks_declaration(result))
      continue;
    const auto is_absent = [&](const std::string& header) { return result.reason == "cannot find " + header; };
    const auto absent = std::find_if(question.headers.begin(), question.headers.end(), is_absent);
    if (result.cause == Cause::missing_symbol)
      undeclared.push_back(question);
    else if (absent == question.headers.end())
      in_failing_header.push_back(question);
    else if (may_be_of_cxx_library(*absent))
      in_absent_header.push_back(question);
  }
  if (undeclared.empty() && in_failing_header.empty() && in_absent_header.empty())
    return;

  const HintFinder finder(context);
  Questions candidates = finder.mentioned(undeclared);
  candidates.insert(candidates.end(), in_failing_header.begin(), in_failing_header.end());
  const Results with_gnu_source = finder.answers_with_gnu_source(candidates);
  candidates.insert(candidates.end(), in_absent_header.begin(), in_absent_header.end());
  parallel_for(candidates.size(), context.invoker.settings().jobs, [&](std::size_t index) {
    const Question& question = candidates[index];
    std::string& reason = results.at(question.text).reason;
    if (const auto found = with_gnu_source.find(question.text);
        found != with_gnu_source.end() && found->second.builds == Builds::yes)
      reason += format_text("; {0} makes it a yes, so ask {1}{2}-D{0} if your code defines that, as C++ usually does",
                            gnu_source, question.text, question.detail.empty() ? "@" : ",");
    else if (finder.compiles_as_cxx(question))
      reason += question.kind == CheckKind::header
                    ? format_text("; it compiles as C++, so ask cxx{} for that", question.text)
                    : "; C++ has it, but this question is asked in C";
  });
}

} // namespace buildprobe
