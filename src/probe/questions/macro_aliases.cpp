#include "probe/questions/macro_aliases.hpp"

#include "checks/source_form.hpp"
#include "probe/questions/declaration_source.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Where the bracket that `text` starts with is closed.
std::size_t closing_bracket(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth == 0)
      return at;
  }
  return std::string::npos;
}

bool is_bracketed(std::string_view text) { return text.starts_with('(') && closing_bracket(text) == text.size() - 1; }

std::string_view without_brackets(std::string_view text) {
  for (text = trim(text); is_bracketed(text);)
    text = trim(text.substr(1, text.size() - 2));
  return text;
}

std::string_view definition_in(std::string_view listing, const std::string& name) {
  for (const char* after : {"(", " "}) {
    const std::string start = "#define " + name;
    if (const std::size_t at = listing.find(start + after); at != std::string::npos)
      return listing.substr(at, listing.find('\n', at) - at).substr(start.size());
  }
  return {};
}

} // namespace

std::string alias_in_definition(std::string_view definition) {
  std::string_view parameters;
  if (definition.starts_with('(')) {
    parameters = definition.substr(0, std::min(definition.find(')'), definition.size() - 1) + 1);
    definition.remove_prefix(parameters.size());
  }
  const std::string_view body = without_brackets(definition);
  const std::size_t call = parameters.empty() ? body.size() : std::min(body.find('('), body.size());
  const std::string_view name = trim(body.substr(0, call));
  const bool is_whole = call == body.size() || is_bracketed(body.substr(call));
  return is_whole && is_identifier(name) && !mentions(parameters, name) ? std::string(name) : "";
}

std::map<std::string, std::string> find_aliases(const ProbeContext& context, const Words& flags, Results& results,
                                                const std::vector<std::pair<Question, std::string>>& macros) {
  std::map<std::string, std::string> aliases;
  std::optional<ToolResult> listing;
  for (const auto& [question, expansion] : macros) {
    std::string alias = alias_in_definition(" " + expansion);
    // A name that stays as it is may take arguments, and then only the list of definitions shows its body.
    if (alias == question.subject) {
      const CompileJob job{Depth::preprocess, concat(flags, {"-dM"}), preamble(question)};
      if (!listing)
        listing = context.invoker.compile(context.compiler(question.language), job);
      if (listing->broke())
        results[question.text] = failure_of(*listing);
      alias = alias_in_definition(definition_in(listing->printed, question.subject));
    }
    // The compiler's builtins have no address and need no library, and nor has an enumerator that a macro announces.
    const bool announces_constant = alias == question.subject && is_in_capitals(alias);
    if (!alias.empty() && !announces_constant && !alias.starts_with("__builtin_"))
      aliases[question.text] = alias;
  }
  return aliases;
}

} // namespace buildprobe
