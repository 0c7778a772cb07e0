#include "frontends/cmake/intercept/prediction.hpp"

#include "checks/source_form.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// More than the longest runs of like checks in the projects that were measured.
constexpr std::size_t most_guesses = 160;

// How much each sign counts that a written call is the one being answered. Only their order of size matters.
constexpr std::size_t names_the_result = 1000;
constexpr std::size_t is_loop_item = 500;
constexpr std::size_t is_the_subject = 200; ///< It stands as `&NAME)`, `=NAME` or `sizeof(NAME)`.
constexpr std::size_t ends_an_identifier = 100;
constexpr std::size_t most_for_length = 100; ///< One for each character, since a long text is no coincidence.

using Replacements = std::vector<std::pair<std::string, std::string>>;

bool is_alphanumeric(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// An underscore may come before it, since wrappers make names such as `__stub_NAME`.
bool stands_at(std::string_view text, std::size_t at, std::string_view word) {
  const auto end = at + word.size();
  return !word.empty() && text.compare(at, word.size(), word) == 0 &&
         (at == 0 || !is_alphanumeric(word.front()) || (!is_alphanumeric(text[at - 1]) && text[at - 1] != '/')) &&
         (end == text.size() || !is_alphanumeric(word.back()) ||
          (!is_alphanumeric(text[end]) && text[end] != '_' && text[end] != '.'));
}

bool shows(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos && !word.empty(); at = text.find(word, at + 1))
    if (stands_at(text, at, word))
      return true;
  return false;
}

std::string replaced(std::string_view text, const Replacements& replacements) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto match = std::find_if(replacements.begin(), replacements.end(), [&](const auto& replacement) {
      return text[at] == replacement.first[0] && stands_at(text, at, replacement.first);
    });
    if (match == replacements.end()) {
      result += text[at++];
    } else {
      result += match->second;
      at += match->first.size();
    }
  }
  return result;
}

/// Where the name starts in `-DNAME`; 0 for any other word.
std::size_t definition_start(const std::string& word) { return word.starts_with("-D") ? 2 : 0; }

/// The text of the check that its call's arguments end up in, with the -D of each definition set apart.
std::string argument_text(const TestProject& project) {
  std::string text = project.code;
  for (const auto* words : {&project.required_flags, &project.definitions, &project.options, &project.libraries})
    for (const auto& word : *words)
      text += "\n" + word.substr(definition_start(word));
  return text;
}

TestProject by_analogy(TestProject project, const Words& from, const Words& to) {
  Replacements replacements;
  for (std::size_t index = 0; index < from.size(); ++index) {
    if (from[index].empty() || from[index] == to[index])
      continue;
    replacements.emplace_back(from[index], to[index]);
    // A list of headers has become a line for each.
    if (contains(from[index] + to[index], ".h"))
      replacements.back() = {replace_all(from[index], ";", ">\n#include <"),
                             replace_all(to[index], ";", ">\n#include <")};
    if (contains(from[index], "\n"))
      replacements.back() = {from[index], to[index]};
  }
  if (project.kind != CheckKind::function)
    project.code = replaced(project.code, replacements);
  for (auto* words : {&project.required_flags, &project.definitions, &project.options, &project.libraries})
    for (auto& word : *words)
      word = word.substr(0, definition_start(word)) + replaced(word.substr(definition_start(word)), replacements);
  return project;
}

/// How much of the call shows in the check. Its result variable tells most, but a wrapper may use one of its own.
std::size_t likeness(const Words& arguments, const std::string& text, const std::string& result_variable) {
  std::size_t score = 0;
  for (const auto& argument : arguments) {
    if (!argument.empty() && (argument == result_variable || "HAVE_" + argument == result_variable)) {
      score += names_the_result;
    } else if (argument.size() > 2 && shows(text, argument)) {
      score += std::min(argument.size(), most_for_length);
      if (contains(text, "_" + argument))
        score += ends_an_identifier;
      if (contains_any(text, {"&" + argument + ")", "=" + argument, "sizeof(" + argument + ")"}))
        score += is_the_subject;
    }
  }
  return score;
}

/// A loop names its result variables after its items.
std::size_t item_likeness(const std::string& item, const std::string& text, const std::string& result_variable) {
  const auto plain = [](const std::string& name) {
    auto letters = to_lower(name);
    std::erase_if(letters, [](char c) { return !is_alphanumeric(c); });
    return letters;
  };
  return shows(text, item) && contains(plain(result_variable), plain(item)) ? is_loop_item + item.size() : 0;
}

/// The arguments of one call, and those of the calls like it that come after.
struct Series {
  std::size_t score = 0;
  const std::vector<WrittenCall>* file = nullptr;
  std::size_t call = 0, item = 0;

  std::vector<Words> members() const {
    const auto& first = (*file)[call];
    std::vector<Words> series;
    if (first.lists_names()) {
      for (auto next = item; next < first.arguments.size(); ++next)
        series.push_back({first.arguments[next]});
      return series;
    }
    for (auto next = call; next < file->size(); ++next)
      if (const auto& other = (*file)[next];
          other.command == first.command && other.arguments.size() == first.arguments.size())
        series.push_back(other.arguments);
    return series;
  }

  /// Whether the word is an argument of a call like it that comes before.
  bool comes_after(const std::string& word) const {
    const auto& first = (*file)[call];
    if (first.lists_names())
      return std::count(first.arguments.begin(), first.arguments.begin() + static_cast<std::ptrdiff_t>(item), word) > 0;
    return std::any_of(file->begin(), file->begin() + static_cast<std::ptrdiff_t>(call), [&](const WrittenCall& other) {
      return other.command == first.command && has_word(other.arguments, word);
    });
  }
};

/// A flag check defines its result variable, which a loop often makes from the flag by `string(MAKE_C_IDENTIFIER)`.
void add_result_variables(std::vector<Words>& items, const std::string& first_variable) {
  const auto as_identifier = [](std::string text) {
    std::replace_if(text.begin(), text.end(), std::not_fn(is_alphanumeric), '_');
    return text;
  };
  const std::string first = items.front().front();
  if (first.starts_with('-') && contains(first_variable, as_identifier(first)))
    for (Words& item : items)
      item.push_back(replace_all(first_variable, as_identifier(first), as_identifier(item.front())));
}

/// Many projects check each header after all that they found before it. For such a check this gives the header of each
/// member, and for any other nothing.
Words chained_headers(const TestProject& project, const Series& series, const std::vector<Words>& members) {
  const Words included = opening_headers(project.code);
  if (included.size() < 2 || !series.comes_after(included[included.size() - 2]))
    return {};
  const auto argument = std::find(members[0].begin(), members[0].end(), included.back());
  if (argument == members[0].end())
    return {};
  Words headers;
  for (const Words& member : members)
    headers.push_back(member[static_cast<std::size_t>(argument - members[0].begin())]);
  return headers;
}

void include_before(std::string& code, const std::string& header, const Words& earlier) {
  if (const auto at = code.rfind(include_lines({header})); at != std::string::npos)
    code.insert(at, include_lines(earlier));
}

Series likeliest_series(const std::string& text, const std::string& result_variable, const ProjectScan& scan) {
  Series best;
  for (const auto& file : scan.files)
    for (std::size_t call = 0; call < file.size(); ++call) {
      const auto& arguments = file[call].arguments;
      const auto consider = [&](std::size_t score, std::size_t item) {
        if (score > best.score)
          best = {score, &file, call, item};
      };
      if (!file[call].lists_names()) {
        consider(likeness(arguments, text, result_variable), 0);
        continue;
      }
      // The first argument names the loop's variable or the list.
      for (std::size_t item = 1; item < arguments.size(); ++item)
        consider(item_likeness(arguments[item], text, result_variable), item);
    }
  return best;
}

} // namespace

std::vector<TestProject> predict_checks(const TestProject& project, const std::string& result_variable,
                                        const ProjectScan& scan, const FindAbsent& find_absent) {
  if (!project.path.empty() || project.output_use == OutputUse::always)
    return {};
  auto searched = project;
  if (project.kind == CheckKind::function)
    searched.code.clear();
  const auto series = likeliest_series(argument_text(searched), result_variable, scan);
  if (series.score == 0)
    return {};
  auto members = series.members();
  if (members.front().size() == 1)
    add_result_variables(members, result_variable);
  // Many projects add each flag that passes to those of the next check, and most flags pass.
  const bool keeps_flags = !project.flags.empty() && series.comes_after(project.flags.back());
  const Words chain = chained_headers(project, series, members);
  const Words absent = chain.size() > 1 ? find_absent(chain) : Words{};
  Words found; // Nearly every header that exists passes.
  TestProject model = project;
  std::vector<TestProject> guesses;
  for (std::size_t index = 1; index < members.size() && guesses.size() < most_guesses; ++index) {
    for (const std::string& argument : members[index - 1])
      if (keeps_flags && argument.starts_with('-'))
        model.flags.push_back(argument);
    bool expands = false;
    for (std::size_t argument = 0; argument < members[0].size(); ++argument)
      expands |= members[index][argument] != members[0][argument] && contains(members[index][argument], "${");
    TestProject guess = by_analogy(model, members[0], members[index]);
    if (!chain.empty()) {
      if (!has_word(absent, chain[index - 1]) && !contains(chain[index - 1], "${"))
        found.push_back(chain[index - 1]);
      include_before(guess.code, chain[index], found);
    }
    if (!expands && guess != model)
      guesses.push_back(std::move(guess));
  }
  return guesses;
}

} // namespace buildprobe::cmake
