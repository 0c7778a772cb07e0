// Questions about what a header declares and what links. A batch shares its headers and definitions and nothing else.
//
// A "yes" comes from a compile and link of the batch that succeeded. A "no" is taken from a failed batch only where the
// message can have no other cause ("x undeclared", "undefined reference to x"). In every other case the batch is split,
// down to the question alone.
//
// A link costs as much as several compiles, so the work goes in three passes: each header's questions are compiled;
// all objects are tried in one link, which is the end of it when every symbol is there; and only then is each header
// that is left linked by itself. Functions are often absent, so a link of their own names those first, and the others
// join the shared link in the source of its main. Last, the compiles and links that were used must pass their controls.
// If the link does not, everything is asked again under stricter flags.
#include "probe/questions/declarations.hpp"

#include "base/elf.hpp"
#include "base/format.hpp"
#include "checks/batch.hpp"
#include "exec/parallel.hpp"
#include "probe/controls.hpp"
#include "probe/questions/declaration_answers.hpp"
#include "probe/questions/declaration_source.hpp"
#include "probe/questions/header_questions.hpp"
#include "probe/questions/macro_aliases.hpp"
#include "probe/questions/special_names.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe {
namespace {

bool has_elf_objects(const Compiler& compiler) { return compiler.macros.contains("__ELF__"); }

/// An object that refers to symbols, and so waits for a link.
struct Unlinked {
  Members members;   ///< Those to compile again if it is linked alone.
  Members referring; ///< Those of them that only a link can answer.
  ToolResult compiled;
};

/// The questions about one header.
class DeclarationBatch final : public Batch {
public:
  DeclarationBatch(const ProbeContext& context, Questions questions, BaseFlags flags, bool shares_link)
      : context_(context), questions_(std::move(questions)), compiler_(context.compiler(questions_.front().language)),
        flags_(std::move(flags)), shares_link_(shares_link) {}

  /// Answers what a compile can. The rest is left in `unlinked`.
  void compile_all() { settle(all_members(questions_.size())); }

  bool shares_link() const { return shares_link_; }
  bool asks_for_functions() const { return questions_.front().kind == CheckKind::function; }

  /// Unless the objects were meant for the shared link, each is compiled as before, which the invoker remembers.
  void link_all() {
    links_ = true;
    shares_link_ = false;
    for (const Unlinked& object : std::exchange(unlinked, {}))
      settle(object.members);
  }

  /// As `link_all`, but after a link that named the absent functions, the rest is left for the shared link.
  void link_until_absent_are_known() {
    joins_shared_link_ = true;
    link_all();
    joins_shared_link_ = false;
  }

  /// For an object that was part of a link that succeeded.
  void accept_link(const Unlinked& object, const Step& link) {
    links.passed = true;
    for (const std::size_t member : object.referring)
      results[questions_[member].text] = yes_because({part_about(questions_[member], object.compiled.step), link});
  }

  Questions waiting_in(const Unlinked& object) const { return questions_at(questions_, object.referring); }

  bool asks_for_any(const Unlinked& object, const Words& symbols) const {
    return std::any_of(object.referring.begin(), object.referring.end(),
                       [&](std::size_t member) { return has_word(symbols, symbol_of(questions_[member])); });
  }

  std::optional<Check> combine(const Members& members) override {
    // Elsewhere the two forms can differ: MinGW's linker lets data refer to a weak symbol that is missing, but not
    // code.
    if (!has_elf_objects(compiler_))
      return check_of(members, ReferenceForm::in_code);
    return check_of(members, shares_link_ ? ReferenceForm::in_table : ReferenceForm::in_data);
  }

  Blame judge(const Members& members, const BuildResult& result) override {
    compiles.add(result.compiled);
    if (result.linked)
      links.add(*result.linked);
    if (!result.compiled.ok())
      return blame_compile(members, result.compiled);
    Blame blame;
    Members referring;
    const bool leaves_rest = joins_shared_link_ && only_lacks_symbols(result);
    for (std::size_t place = 0; place < members.size(); ++place) {
      const Question& question = questions_[members[place]];
      std::optional<Result> answer = answer_in_object(question, place, result.compiled);
      if (const Mark mark = read_mark(*result.compiled.artifact.bytes, place);
          mark.kind == Mark::Kind::macro && !links_)
        macros.emplace_back(question, mark.text);
      if (!answer && members.size() > 1 && may_be_missed_for_another(question, result)) {
        blame.suspects.push_back(members[place]);
        continue;
      }
      if (!answer && result.linked)
        answer = answer_in_link(question, result);
      if (!answer && (!result.linked || leaves_rest)) {
        answer = unknown_without_link({part_about(question, result.compiled.step)});
        referring.push_back(members[place]);
      }
      if (answer) {
        results[question.text] = std::move(*answer);
        blame.settled.push_back(members[place]);
      }
    }
    if (!referring.empty() && context_.can_link())
      unlinked.push_back({leaves_rest ? referring : members, referring, result.compiled});
    return blame;
  }

  Results results;
  std::vector<Unlinked> unlinked;
  std::vector<std::pair<Question, std::string>> macros; ///< The symbols that are macros, with their expansions.
  Outcomes compiles, links;

private:
  Words libraries() const {
    const Question& first = questions_.front();
    return first.kind == CheckKind::library ? Words{first.subject} : Words{};
  }

  Check check_of(const Members& members, ReferenceForm form) const {
    const Questions questions = questions_at(questions_, members);
    Check check = link_check(compiler_, flags_.compile, declaration_source(questions, form), flags_.link);
    check.link.libraries = libraries();
    if (!links_ || std::all_of(questions.begin(), questions.end(), is_answered_by_compile))
      check.last_stage = Stage::compile;
    return check;
  }

  void settle(const Members& members) {
    const BatchLimits limits{.smallest = shares_link_ ? 1U : 2U};
    for (const std::size_t member : settle_together(context_.invoker, *this, members, limits))
      settle_alone(member);
  }

  void settle_alone(std::size_t member) {
    const Question& question = questions_[member];
    Check check = check_of({member}, ReferenceForm::in_code);
    BuildResult built = build_check(context_.invoker, check);
    if (!built.broke() && !judge({member}, built).settled.empty())
      return;
    if (adapt_to_users_flags(question, built, check)) {
      built = build_check(context_.invoker, check);
      if (!built.broke() && !judge({member}, built).settled.empty())
        return;
    }
    Result& result = results[question.text] = failure_of(built.last());
    if (!fails_in_own_lines(built))
      return;
    // The header compiles, so what it has under this name is of another kind.
    result.cause = Cause::missing_symbol;
    if (is_answered_by_compile(question))
      result = undeclared(question, built.compiled.step);
    if (question.kind == CheckKind::symbol || question.kind == CheckKind::declaration)
      if (std::optional<Result> answer =
              answer_without_address(context_, flags_.compile, question, built.compiled.step))
        result = std::move(*answer);
  }

  static bool fails_in_own_lines(const BuildResult& built) {
    return !built.broke() && !built.linked && !first_error_in(built.compiled.step.output, file_name_of(0)).empty();
  }

  /// For a check that failed for another reason than its symbol. Returns whether there is another way to ask.
  bool adapt_to_users_flags(const Question& question, const BuildResult& built, Check& check) const {
    if (built.broke())
      return false;
    // Our -fno-lto keeps GCC's plug-in out of the link, where a build has it even without -flto.
    if (built.linked && needs_lto_plugin(built.linked->step.output))
      return std::erase(check.link.flags, "-fno-lto") > 0;
    if (built.linked) {
      // The library may have been built with the user's sanitizer, and need its runtime.
      const Words sanitizers = filter_flags(concat(compiler_.user_flags(), compiler_.link_flags),
                                            [](const Words& group) { return role_of(group) == FlagRole::sanitizer; });
      append(check.link.flags, sanitizers);
      return !sanitizers.empty();
    }
    if (!fails_in_own_lines(built) || !is_answered_by_link(question))
      return false;
    check.compile.code = source_for_declared_function(question);
    return true;
  }

  Blame blame_compile(const Members& members, const ToolResult& compiled) {
    const std::string& output = compiled.step.output;
    if (classify_failure(output, Stage::compile) == Cause::missing_header) {
      for (const std::size_t member : members)
        results[questions_[member].text] = header_failure(questions_[member], compiled);
      return {.settled = members};
    }
    // Errors in the header itself cast doubt on all that follow.
    if (!contains(decisive_line(output), question_file_prefix))
      return {};
    Blame blame;
    for (std::size_t place = 0; place < members.size(); ++place) {
      const std::string_view error = first_error_in(output, file_name_of(place));
      if (proves_undeclared(questions_[members[place]], error)) {
        results[questions_[members[place]].text] = undeclared(questions_[members[place]], compiled.step);
        blame.settled.push_back(members[place]);
      } else if (!error.empty()) {
        blame.suspects.push_back(members[place]);
      }
    }
    return blame;
  }

  /// A header can give any of its declarations the name of another to link with, by an `asm` label.
  bool may_be_missed_for_another(const Question& question, const BuildResult& built) {
    return question.kind == CheckKind::symbol && built.linked && !built.ok() &&
           has_word(undefined_in(built.last().step.output), symbol_of(question));
  }

  /// Nothing if the link failed for another reason than this question's symbol.
  std::optional<Result> answer_in_link(const Question& question, const BuildResult& built) {
    const std::string& output = built.last().step.output;
    const std::string& symbol = symbol_of(question);
    if (!built.ok() && (!has_word(undefined_in(output), symbol) || needs_lto_plugin(output)))
      return std::nullopt;
    if (!built.ok() && question.kind == CheckKind::symbol)
      if (std::optional<Result> answer = answer_if_intrinsic(context_, flags_.compile, question))
        return answer;
    std::vector<Step> evidence{part_about(question, built.compiled.step), part_about(question, built.last().step)};
    if (!built.ok() || (!symbol.empty() && warns_of_stub(output, symbol)))
      return no_because(Cause::missing_symbol, "nothing that is linked provides " + symbol, std::move(evidence));
    Result result = yes_because(std::move(evidence));
    result.libraries = libraries();
    return result;
  }

  /// Whether the link may well succeed without the symbols that it missed. A stub would spoil the shared link for all.
  bool only_lacks_symbols(const BuildResult& built) {
    return built.linked && !undefined_in(built.linked->step.output).empty() &&
           !warns_of_stub(built.linked->step.output, "");
  }

  /// Reads a link's output once, not once for each of hundreds of questions.
  const Words& undefined_in(const std::string& output) {
    if (output != last_link_output_) {
      last_link_output_ = output;
      last_undefined_ = undefined_symbols(output, has_leading_underscore(compiler_.target));
    }
    return last_undefined_;
  }

  const ProbeContext& context_;
  Questions questions_;
  const Compiler& compiler_;
  BaseFlags flags_;
  bool shares_link_;
  bool links_ = false;
  bool joins_shared_link_ = false;
  std::string last_link_output_;
  Words last_undefined_;
};

/// The object's table of references. It is empty if there is none, or if the object defines or names something that
/// it could provide to another, apart from the `allowed` symbol.
std::string table_to_share(const Artifact& object, std::string_view allowed = {}) {
  if (names_libraries(object))
    return "";
  std::string table;
  for (const std::string& symbol : elf_defined_symbols(*object.bytes).value_or(Words{}))
    if (symbol.starts_with(table_prefix))
      table = symbol;
    else if (symbol != allowed && !starts_with_any(symbol, {"buildprobe_", "__x86.get_pc_thunk"}))
      return "";
  return table;
}

/// Tries the objects of all headers and the functions that are left in one link, less those that ask for any of the
/// `absent` symbols. It says yes to all their questions or nothing at all, and returns the symbols that the linker
/// missed.
Words link_as_one(const ProbeContext& context, const Compiler& compiler, const BaseFlags& flags,
                  std::vector<DeclarationBatch>& batches, const Words& absent) {
  const auto takes_part = [&](const DeclarationBatch& batch, const Unlinked& object) {
    return (batch.asks_for_functions() || !table_to_share(object.compiled.artifact).empty()) &&
           !batch.asks_for_any(object, absent);
  };
  // The objects' marks have the same names.
  LinkJob job{flags.compile, concat(flags.link, {"-Wl,--allow-multiple-definition"})};
  Words tables;
  Questions functions;
  for (const DeclarationBatch& batch : batches)
    for (const Unlinked& object : batch.unlinked) {
      if (!takes_part(batch, object))
        continue;
      if (batch.asks_for_functions()) {
        const Questions waiting = batch.waiting_in(object);
        functions.insert(functions.end(), waiting.begin(), waiting.end());
      } else {
        tables.push_back(table_to_share(object.compiled.artifact));
        job.inputs.push_back(object.compiled.artifact);
      }
    }
  if (tables.size() + (functions.empty() ? 0 : 1) < 2)
    return {};
  const std::string source =
      functions.empty() ? main_for_tables(tables) : declaration_source(functions, ReferenceForm::in_data, tables);
  const ToolResult main = context.invoker.compile(compiler, {Depth::object, flags.compile, source});
  if (!main.ok() || (!functions.empty() && table_to_share(main.artifact, "main").empty()))
    return {};
  job.inputs.push_back(main.artifact);
  const ToolResult linked = context.invoker.link(compiler, job);
  if (!linked.ok() || warns_of_stub(linked.step.output, ""))
    return undefined_symbols(linked.step.output, false);
  for (DeclarationBatch& batch : batches) {
    for (const Unlinked& object : batch.unlinked)
      if (takes_part(batch, object))
        batch.accept_link(object, linked.step);
    std::erase_if(batch.unlinked, [&](const Unlinked& object) { return takes_part(batch, object); });
  }
  return {};
}

bool came_from_link(const Result& result) {
  return !result.evidence.empty() && result.evidence.back().stage == Stage::link;
}

/// The answers before their controls.
struct Declarations {
  Results results;
  Outcomes compiles, links;
  std::map<std::string, std::string> aliases; ///< The functions that macros stand for, by the question's text.
};

Declarations ask_declarations(const ProbeContext& context, const Questions& questions, const BaseFlags& flags) {
  std::map<std::string, Questions> by_header;
  for (const Question& question : questions)
    by_header[preamble(question)].push_back(question);
  const Compiler& compiler = context.compiler(questions.front().language);
  const auto asks_for_symbols = [](const auto& entry) {
    return std::any_of(entry.second.begin(), entry.second.end(),
                       [](const Question& question) { return question.kind == CheckKind::symbol; });
  };
  const bool can_share = context.can_link() && is_gnu_compatible_linker(compiler.linker) && has_elf_objects(compiler) &&
                         std::count_if(by_header.begin(), by_header.end(), asks_for_symbols) > 1;
  std::vector<DeclarationBatch> batches;
  batches.reserve(by_header.size());
  for (const auto& entry : by_header)
    batches.emplace_back(context, entry.second, flags, can_share && asks_for_symbols(entry));

  const int threads = threads_to_fill(context.invoker.settings().jobs);
  std::vector<std::map<std::string, std::string>> aliases(batches.size());
  parallel_for(batches.size(), threads, [&](std::size_t index) {
    batches[index].compile_all();
    aliases[index] = find_aliases(context, flags.compile, batches[index].results, batches[index].macros);
    if (can_share && batches[index].asks_for_functions())
      batches[index].link_until_absent_are_known();
    else if (!batches[index].shares_link())
      batches[index].link_all();
  });
  if (const Words absent = link_as_one(context, compiler, flags, batches, {}); !absent.empty())
    link_as_one(context, compiler, flags, batches, absent);
  parallel_for(batches.size(), threads, [&](std::size_t index) { batches[index].link_all(); });
  Declarations asked;
  for (std::size_t index = 0; index < batches.size(); ++index) {
    asked.results.merge(batches[index].results);
    asked.compiles.add(batches[index].compiles);
    asked.links.add(batches[index].links);
    asked.aliases.merge(aliases[index]);
  }
  return asked;
}

Declarations ask_with_controls(const ProbeContext& context, const Questions& questions) {
  const Question& first = questions.front();
  const Compiler& compiler = context.compiler(first.language);
  const BaseFlags flags = base_flags(Purpose::declaration, compiler, context.toolchain);
  Declarations asked = ask_declarations(context, questions, flags);
  if (const auto doubt = distrust(context, compile_control(compiler, flags.compile, Depth::object), asked.compiles)) {
    for (auto& [text, result] : asked.results)
      result = *doubt;
    asked.aliases.clear();
    return asked;
  }
  const bool asks_for_library_alone = first.kind == CheckKind::library && first.detail.empty();
  const Control control = asks_for_library_alone ? library_control(compiler, flags) : link_control(compiler, flags);
  // A link that failed for another reason does not show that an undefined symbol fails it.
  const auto lacks_symbol = [](const auto& entry) {
    return came_from_link(entry.second) && entry.second.cause == Cause::missing_symbol;
  };
  Outcomes seen = asked.links;
  if (seen.passed)
    seen.failed = seen.failed && std::any_of(asked.results.begin(), asked.results.end(), lacks_symbol);
  const std::optional<Result> doubt = distrust(context, control, seen);
  if (!doubt)
    return asked;
  if (seen.passed && !asks_for_library_alone && doubt->builds == Builds::unknown)
    if (const std::optional<BaseFlags> strict = strict_link_flags(context, compiler, flags))
      return ask_declarations(context, questions, *strict);
  for (auto& [text, result] : asked.results)
    if (came_from_link(result))
      result = *doubt;
  return asked;
}

/// `depth` counts the macros that led to these questions.
Results answer_following_aliases(const ProbeContext& context, const Questions& questions, int depth) {
  constexpr int deepest = 4; // Two macros may name each other.
  Declarations asked = ask_with_controls(context, questions);
  Questions targets;
  for (const Question& question : questions)
    if (asked.aliases.contains(question.text) && depth < deepest) {
      targets.push_back(question);
      targets.back().subject = asked.aliases.at(question.text);
      targets.back().ignores_macro = targets.back().subject == question.subject;
    }
  if (targets.empty())
    return std::move(asked.results);
  // A macro may also stand for a type, a keyword, overloads or nothing that is declared. It is then defined, which is
  // enough.
  for (auto& [text, target] : answer_following_aliases(context, targets, depth + 1)) {
    const bool is_undeclared = target.builds == Builds::no && !came_from_link(target);
    const bool is_overloaded = target.builds == Builds::unknown && !target.evidence.empty() &&
                               says_name_is_overloaded(target.evidence.back().output);
    if (target.builds == Builds::yes || is_undeclared || is_overloaded)
      continue;
    const auto is_itself = [&asked_text = text](const Question& one) {
      return one.text == asked_text && one.ignores_macro;
    };
    if (std::none_of(targets.begin(), targets.end(), is_itself))
      target.reason = format_text("it is a macro for {}: {}", asked.aliases.at(text), target.reason);
    asked.results[text] = std::move(target);
  }
  return std::move(asked.results);
}

} // namespace

Results answer_declarations(const ProbeContext& context, const Questions& questions) {
  return answer_following_aliases(context, questions, 0);
}

} // namespace buildprobe
