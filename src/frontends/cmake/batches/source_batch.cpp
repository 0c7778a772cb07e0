#include "frontends/cmake/batches/source_batch.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "checks/batch.hpp"
#include "checks/expansion.hpp"
#include "frontends/cmake/batches/kinds.hpp"
#include "frontends/cmake/batches/type_size.hpp"
#include "model/names.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view function_definition = "-DCHECK_FUNCTION_EXISTS=";
/// A compiler reports most faults at once, and a linker all. The rest are built alone, in parallel, while CMake waits;
/// halving would keep it waiting on one core.
constexpr BatchLimits source_limits{.halves = false, .most_attempts = 6};

/// A check as part of a batch.
struct Part {
  SourceForm form;
  std::string function; ///< For CheckFunctionExists.c, the one that it calls.
  Words unused_macros;  ///< Defined by the check, but left out so that checks can share their flags.
  Words flags, link_flags;
};

/// Both the file name that a member's errors are located in, and the new name of its `main`.
std::string member_label(std::size_t member) { return format_text("buildprobe_check_{}_", member); }

/// check_source_compiles defines its result variable, which is the only flag that sets such checks apart.
bool is_result_macro(const std::string& flag, const Check& check) {
  const std::string name = flag.starts_with("-D") ? flag.substr(2) : "";
  if (!is_identifier(name) || name.starts_with('_') || name == "NDEBUG")
    return false;
  const Words& flags = check.compile.flags;
  const auto mentions_it = [&](const std::string& other) { return contains(other, name); };
  // The user's and the project's own definitions come through flags that the link gets too.
  return !contains(check.compile.code, name) && std::count_if(flags.begin(), flags.end(), mentions_it) == 1 &&
         check.links() && !has_word(check.link.flags, flag);
}

/// One check's reference can pull in the part of a library that another needs and would not find by itself.
bool links_only_the_system(const LinkJob& link) {
  const auto is_system_library = [](const std::string& word) { return find_option(word).has(system_library); };
  return std::all_of(link.link_flags.begin(), link.link_flags.end(), is_system_library) &&
         !has_role(link.flags, FlagRole::library);
}

/// A batch relies on warnings of its own, on its own text coming first, and on defining and renaming macros freely.
bool forbids_sharing(const Words& flags) {
  const auto renames_main = [](const std::string& flag) { return flag.starts_with("-Dmain"); };
  return has_trait(flags, silences_all) || has_trait(flags, adds_code) || has_trait(flags, sees_unused_macros) ||
         std::any_of(flags.begin(), flags.end(), renames_main);
}

std::optional<SourceForm> form_of(const Check& check, const std::string& function) {
  if (check.kind == CheckKind::type_size)
    return type_size_form(check.compile.code);
  if (check.kind != CheckKind::function)
    return source_form(check.compile.code);
  if (!is_identifier(function) || function == "main")
    return std::nullopt;
  return SourceForm{"", "int, char**", check.compile.code, true};
}

std::optional<Part> as_part(const Check& check) {
  if (!check.compile.path.empty() || check.output_use == OutputUse::always ||
      (check.link.keeps_output && check.kind != CheckKind::type_size) || forbids_sharing(check.compile.flags))
    return std::nullopt;
  Part part;
  for (const Words& group : group_flags(check.compile.flags)) {
    const std::string& flag = group.front();
    if (check.kind == CheckKind::function && flag.starts_with(function_definition) && part.function.empty())
      part.function = flag.substr(function_definition.size());
    else if (is_result_macro(flag, check))
      part.unused_macros.push_back(argument_of(group));
    else
      append(part.flags, group);
  }
  part.link_flags = filter_flags(check.link.flags, [](const Words& group) { return !group[0].starts_with("-D"); });
  const std::optional<SourceForm> form = form_of(check, part.function);
  if (!form)
    return std::nullopt;
  part.form = *form;
  return part;
}

std::string member_source(const Part& part, const std::string& name, bool measures_size) {
  std::string code = format_text("#line 1 \"{0}\"\n#define main {0}\n", name);
  if (!part.function.empty())
    code += format_text("#define CHECK_FUNCTION_EXISTS {}\n", part.function);
  code += format_text("int main({});\n", part.form.parameters);
  // A header's macro may look at the number of the line that uses it.
  code += format_text("#line {}\n", std::count(part.form.prelude.begin(), part.form.prelude.end(), '\n') + 1);
  code += measures_size ? labelled_size(part.form.main, name) : part.form.main;
  code += "\n#undef main\n";
  if (!part.function.empty())
    code += "#undef CHECK_FUNCTION_EXISTS\n";
  return code;
}

class SourceBatch final : public Batch {
public:
  SourceBatch(Invoker& invoker, const std::vector<const Check*>& checks)
      : answers(checks.size()), invoker_(invoker), checks_(checks), first_(*checks.front()) {
    for (const Check* check : checks)
      parts_.push_back(as_part(*check).value_or(Part{}));
  }

  /// Those that no macro or header ties to the others. The system's headers are taken to tie none.
  Members independent_members() {
    Members members = all_members(checks_.size());
    const std::string& prelude = parts_.front().form.prelude;
    Check shared = first_;
    shared.compile = {.flags = parts_.front().flags, .code = prelude};
    may_hold_own_text_ = may_hold_own_text(shared);
    if (!may_hold_own_text_)
      return members;
    Words sources;
    for (const std::size_t member : members)
      sources.push_back(member_source(parts_[member], member_label(member), measures_sizes()));
    const std::optional<Expansion> expansion = expand(invoker_, shared, prelude, sources);
    if (!expansion || !is_inert(expansion->own_text))
      return {};
    std::erase_if(members,
                  [&](std::size_t member) { return !stays_within(sources[member], expansion->pieces[member]); });
    return members;
  }

  std::optional<Check> combine(const Members& members) override {
    Check check = first_;
    check.compile = {.flags = compile_flags(), .code = source_of(members)};
    check.link.flags = parts_.front().link_flags;
    check.link.keeps_output = measures_sizes();
    return check;
  }

  /// Without a link the batch can still say "no".
  bool wants_link(const ToolResult& /*compiled*/) override {
    return links_only_the_system(first_.link) &&
           !invoker_.adds_libraries(first_.compiler, {parts_.front().link_flags, first_.link.link_flags});
  }

  Blame judge(const Members& members, const BuildResult& result) override {
    if (!result.compiled.ok())
      return blame_compile(members, result.compiled.step.output);
    if (first_.links() && !result.linked)
      return {};
    // That a member compiles is part of a "no" from the link too.
    if (!prelude_passes_alone(members))
      return {};
    return result.ok() ? accept(members, result) : blame_link(members, result.last().step.output);
  }

  Answers answers;

private:
  bool measures_sizes() const { return first_.kind == CheckKind::type_size; }

  Words compile_flags() const {
    // A function other than main may not fall off its end, and an implicit declaration can outlive its function.
    Words flags = concat(parts_.front().flags, {"-Werror=return-type"});
    append(flags, info_of(first_.compiler).all_errors_flags);
    if (first_.compiler.language == Language::c)
      flags.emplace_back("-Werror=implicit-function-declaration");
    return flags;
  }

  std::string source_of(const Members& members) const {
    // A header that looks at one of the macros that were left out makes the whole batch fail.
    Words poisoned;
    for (const std::size_t member : members)
      append_new(poisoned, parts_[member].unused_macros);
    std::string code;
    for (const std::string& macro : poisoned)
      code += format_text("#pragma GCC poison {}\n", macro);
    code += parts_.front().form.prelude + "\n#ifdef main\n#error main is renamed\n#endif\n";
    std::string cases;
    for (const std::size_t member : members) {
      code += member_source(parts_[member], member_label(member), measures_sizes());
      const char* arguments = parts_[member].form.takes_arguments ? "argc, argv" : "";
      cases += format_text("  case {}: return {}({});\n", member, member_label(member), arguments);
    }
    // Every function stays reachable, with unknown arguments, whatever the optimiser and the linker discard.
    return code +
           format_text("#line 1 \"batch\"\nint main(int argc, char** argv) {{\n"
                       "  volatile int buildprobe_choice = argc;\n  (void)argv;\n  switch (buildprobe_choice) {{\n"
                       "{}  default: return 0;\n  }}\n}}\n",
                       cases);
  }

  /// One member may use a header's constant or function, and so spare all others the warning that it is unused. Where
  /// that could decide a check, the prelude must be silent with no member after it.
  bool prelude_passes_alone(const Members& members) const {
    const auto is_at_risk = [&](std::size_t member) { return warnings_may_decide(*checks_[member]); };
    const bool may_warn = may_hold_own_text_ || has_trait(first_.compile.flags, sees_system_headers);
    if (!may_warn || std::none_of(members.begin(), members.end(), is_at_risk))
      return true;
    const ToolResult control = invoker_.compile(first_.compiler, {.flags = compile_flags(), .code = source_of({})});
    return control.ok() && control.step.output.empty();
  }

  Blame accept(const Members& members, const BuildResult& result) {
    const bool is_silent = result.merged().step.output.empty();
    Blame blame;
    for (const std::size_t member : members) {
      Answer answer = passed_in_batch();
      // check_type_size reads nothing of its program but these strings, so they stand for it.
      if (measures_sizes() && result.linked)
        answer.program = labelled_strings(*result.linked->artifact.bytes, member_label(member));
      const bool lacks_size = measures_sizes() && answer.program.empty();
      if (lacks_size || (!is_silent && checks_[member]->output_use != OutputUse::never)) {
        blame.suspects.push_back(member);
        continue;
      }
      answers[member] = std::move(answer);
      blame.settled.push_back(member);
    }
    return blame;
  }

  Blame blame_compile(const Members& members, const std::string& messages) {
    if (reports_poisoned_name(messages))
      return {};
    Blame blame;
    for (const std::size_t member : members) {
      const std::string_view error = first_error_in(messages, member_label(member));
      // That the prelude lacks a name is something that no other function of the batch can change.
      if (parts_[member].function.empty() && says_name_is_missing(error) && !contains_any(error, {"argc", "argv"})) {
        answers[member] = Answer{.compile_messages = std::string(error) + "\n", .source = Answer::Source::batch};
        blame.settled.push_back(member);
      } else if (!error.empty()) {
        blame.suspects.push_back(member);
      }
    }
    // An error within a header's macro names its user only in a note.
    if (blame.settled.empty() && blame.suspects.empty())
      std::copy_if(members.begin(), members.end(), std::back_inserter(blame.suspects),
                   [&](std::size_t member) { return mentions_file(messages, member_label(member)); });
    return blame;
  }

  Blame blame_link(const Members& members, const std::string& messages) {
    const Words undefined = undefined_symbols(messages, has_leading_underscore(first_.compiler.target));
    Blame blame;
    for (const std::size_t member : members) {
      const Part& part = parts_[member];
      const auto is_used = [&](const std::string& symbol) { return mentions(part.form.main, symbol); };
      if (part.function.empty() && std::any_of(undefined.begin(), undefined.end(), is_used)) {
        blame.suspects.push_back(member);
      } else if (has_word(undefined, part.function)) {
        answers[member] = Answer{.compiles = true,
                                 .link_messages = format_text("undefined reference to `{}'\n", part.function),
                                 .source = Answer::Source::batch};
        blame.settled.push_back(member);
      }
    }
    return blame;
  }

  Invoker& invoker_;
  const std::vector<const Check*>& checks_;
  const Check& first_;
  std::vector<Part> parts_;
  bool may_hold_own_text_ = false;
};

} // namespace

std::string source_batch_key(const Check& check) {
  const std::optional<Part> part = as_part(check);
  if (!part)
    return "";
  Hasher key;
  key.add(name_of(check.compiler.language)).add_all(check.compiler.launcher).add_all(check.compiler.program);
  key.add_all(part->flags).add(part->form.prelude).add(std::to_string(static_cast<int>(check.kind)));
  if (check.links())
    key.add_all(check.link_driver().launcher).add_all(part->link_flags).add_all(check.link.link_flags);
  return key.digest();
}

Answers answer_sources_together(Invoker& invoker, const std::vector<const Check*>& checks) {
  SourceBatch batch(invoker, checks);
  settle_together(invoker, batch, batch.independent_members(), source_limits);
  return std::move(batch.answers);
}

} // namespace buildprobe::cmake
