#include "frontends/cmake/batches/source_batch.hpp"

#include "base/escapes.hpp"
#include "base/hash.hpp"
#include "checks/header_search.hpp"
#include "checks/source_form.hpp"
#include "frontends/cmake/batches/chain_batch.hpp"
#include "frontends/cmake/batches/flag_batch.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::string_view function_definition = "-DCHECK_FUNCTION_EXISTS=";
constexpr int most_rounds = 6;

/// A check as part of a batch.
struct Member {
  std::size_t index = 0;
  SourceForm form;
  std::string function; ///< For CheckFunctionExists.c, the one that it calls.
  Words unused_macros;  ///< Defined by the check, but left out so that checks can share their flags.
  Words flags, link_flags;

  std::string name() const { return "buildprobe_check_" + std::to_string(index) + "_"; }
};

/// check_source_compiles defines its result variable, which is the only flag that sets such checks apart.
bool is_result_macro(const std::string& flag, const Build& build) {
  if (!flag.starts_with("-D") || !is_identifier(flag.substr(2)) || flag[2] == '_' || flag == "-DNDEBUG")
    return false;
  const auto name = flag.substr(2);
  const auto& flags = build.compile.flags;
  const auto mentioned = [&](const std::string& other) { return contains(other, name); };
  return !contains(build.compile.code, name) && std::count_if(flags.begin(), flags.end(), mentioned) == 1 &&
         build.link && !has_word(build.link->flags, flag);
}

/// One check's reference can pull in the part of a library that another needs and would not find by itself.
bool links_only_the_system(const LinkJob& link) {
  return std::all_of(link.link_flags.begin(), link.link_flags.end(),
                     [](const std::string& word) {
                       return is_one_of(word, {"-lm", "-ldl", "-lrt", "-lpthread", "-pthread"});
                     }) &&
         !has_role(link.flags, FlagRole::library);
}

std::optional<Member> as_member(const Build& build) {
  if (!build.compile.path.empty() || build.output_use == OutputUse::always ||
      (build.link && build.link->keeps_output && build.form != CheckForm::type_size))
    return std::nullopt;
  Member member;
  std::string previous;
  for (const auto& flag : build.compile.flags) {
    if (flag == "-w" || starts_with_any(flag, {"@", "-include", "--include", "-imacros", "-Wp,", "-Dmain"}) ||
        contains_any(flag, {"unused-macros", "-Weverything"}))
      return std::nullopt;
    if (build.form == CheckForm::function && flag.starts_with(function_definition) && member.function.empty())
      member.function = flag.substr(function_definition.size());
    else if (!previous.starts_with("-X") && is_result_macro(flag, build))
      member.unused_macros.push_back(flag.substr(2));
    else
      member.flags.push_back(flag);
    previous = flag;
  }
  if (build.link)
    member.link_flags = filter_flags(build.link->flags, [](const Words& group) { return !group[0].starts_with("-D"); });
  if (build.form == CheckForm::function) {
    member.form = {"", "int, char**", build.compile.code, true};
    return is_identifier(member.function) && member.function != "main" ? std::optional(member) : std::nullopt;
  }
  const auto form =
      build.form == CheckForm::type_size ? type_size_form(build.compile.code) : source_form(build.compile.code);
  if (!form)
    return std::nullopt;
  member.form = *form;
  return member;
}

std::string batch_source(const std::vector<Member>& members, bool measures_sizes) {
  std::string code;
  // A header that looks at one of these macros makes the whole batch fail.
  for (const auto& member : members)
    for (const auto& macro : member.unused_macros)
      if (!contains(code, " " + macro + "\n"))
        code += "#pragma GCC poison " + macro + "\n";
  code += members.front().form.prelude + "\n#ifdef main\n#error main is renamed\n#endif\n";
  std::string cases;
  for (const auto& member : members) {
    code += "#line 1 \"" + member.name() + "\"\n#define main " + member.name() + "\n";
    if (!member.function.empty())
      code += "#define CHECK_FUNCTION_EXISTS " + member.function + "\n";
    code += "int main(" + member.form.parameters + ");\n";
    code += measures_sizes ? labelled_size(member.form.main, member.name()) : member.form.main;
    code += member.function.empty() ? "\n#undef main\n" : "\n#undef main\n#undef CHECK_FUNCTION_EXISTS\n";
    cases += "  case " + std::to_string(member.index) + ": return " + member.name() +
             (member.form.takes_arguments ? "(argc, argv);\n" : "();\n");
  }
  // Every function stays reachable, with unknown arguments, whatever the optimiser and the linker discard.
  return code +
         "#line 1 \"batch\"\nint main(int argc, char** argv) {\n  volatile int buildprobe_choice = argc;\n"
         "  (void)argv;\n  switch (buildprobe_choice) {\n" +
         cases + "  default: return 0;\n  }\n}\n";
}

Words batch_flags(const Compiler& compiler, Words flags) {
  // A function other than main may not fall off its end, and an implicit declaration can outlive its function.
  append(flags, {"-Werror=return-type", compiler.id == "gcc" ? "-fmax-errors=0" : "-ferror-limit=0"});
  if (compiler.language == Language::c)
    flags.emplace_back("-Werror=implicit-function-declaration");
  return flags;
}

/// Whether the error says that the prelude lacks a name, which no other function of the batch can change.
bool is_own_fault(std::string_view line) {
  return !contains_any(line, {"[-W", "argc", "argv"}) &&
         contains_any(line, {"undeclared", "unknown type name", "no member named", "incomplete type",
                             "was not declared in this scope", "isn't known", "invalid use of undefined type"});
}

class Batch {
public:
  Batch(Invoker& invoker, const std::vector<const Build*>& builds)
      : invoker_(invoker), builds_(builds), answers_(builds.size()) {
    for (std::size_t index = 0; index < builds.size(); ++index)
      if (auto member = as_member(*builds[index])) {
        member->index = index;
        members_.push_back(std::move(*member));
      }
  }

  std::vector<std::optional<Answer>> solve() {
    for (int round = 0; round < most_rounds && members_.size() > 1; ++round) {
      const auto before = members_.size();
      try_members();
      if (members_.size() == before)
        break;
    }
    return answers_;
  }

private:
  void try_members() {
    const auto& first = *builds_.front();
    const auto object = invoker_.compile(first.compiler, {.flags = batch_flags(first.compiler, members_.front().flags),
                                                          .code = batch_source(members_, measures_sizes())});
    if (object.broke())
      return;
    if (!object.ok())
      return remove_uncompilable(strip_escapes(object.step.output));
    if (!first.link)
      return accept(object.step.output);
    if (!links_only_the_system(*first.link))
      return;
    const auto program = invoker_.link(first.linker, {.flags = members_.front().link_flags,
                                                      .link_flags = first.link->link_flags,
                                                      .inputs = {object.artifact},
                                                      .keeps_output = measures_sizes()});
    if (program.ok() && measures_sizes())
      accept_sizes(*program.artifact.bytes);
    else if (program.ok())
      accept(object.step.output + program.step.output);
    else if (!program.broke())
      remove_unlinkable(program.step.output);
  }

  void accept(const std::string& messages) {
    for (const auto& member : members_)
      if (messages.empty() || builds_[member.index]->output_use == OutputUse::never)
        answers_[member.index] = Answer{.builds = true, .compiles = true, .source = Answer::Source::batch};
    members_.clear();
  }

  bool measures_sizes() const { return builds_.front()->form == CheckForm::type_size; }

  /// check_type_size reads nothing of its program but these strings, so they stand for it.
  void accept_sizes(const std::string& program) {
    for (const auto& member : members_)
      if (auto strings = labelled_strings(program, member.name()); !strings.empty())
        answers_[member.index] =
            Answer{.builds = true, .compiles = true, .program = std::move(strings), .source = Answer::Source::batch};
    members_.clear();
  }

  void remove_uncompilable(const std::string& messages) {
    if (contains(messages, "poisoned"))
      return;
    std::vector<std::string_view> errors = split_lines(messages);
    std::erase_if(errors, [](std::string_view line) { return !contains(line, ": error: "); });
    const auto removed = std::erase_if(members_, [&](const Member& member) {
      const auto first = std::find_if(errors.begin(), errors.end(),
                                      [&](std::string_view line) { return line.starts_with(member.name() + ":"); });
      if (first != errors.end() && member.function.empty() && is_own_fault(*first))
        answers_[member.index] = Answer{.compile_messages = std::string(first->substr(first->find("error: "))) + "\n",
                                        .source = Answer::Source::batch};
      return first != errors.end();
    });
    // An error within a header's macro names its user only in a note.
    if (removed == 0)
      std::erase_if(members_, [&](const Member& member) { return contains(messages, member.name() + ":"); });
  }

  void remove_unlinkable(const std::string& messages) {
    const auto undefined = undefined_symbols(messages, builds_.front()->compiler.target.os == "macos");
    std::erase_if(members_, [&](const Member& member) {
      if (member.function.empty())
        return std::any_of(undefined.begin(), undefined.end(),
                           [&](const std::string& symbol) { return mentions(member.form.main, symbol); });
      if (!has_word(undefined, member.function))
        return false;
      answers_[member.index] = Answer{.compiles = true,
                                      .link_messages = "undefined reference to `" + member.function + "'\n",
                                      .source = Answer::Source::batch};
      return true;
    });
  }

  Invoker& invoker_;
  const std::vector<const Build*>& builds_;
  std::vector<Member> members_;
  std::vector<std::optional<Answer>> answers_;
};

Words search_flags(const Build& build) {
  return filter_flags(build.compile.flags, [](const Words& group) { return !group.front().starts_with("-D"); });
}

} // namespace

std::string batch_key(const Build& build) {
  if (auto key = flag_batch_key(build); !key.empty())
    return key;
  if (auto key = chain_batch_key(build); !key.empty())
    return key;
  const auto member = as_member(build);
  if (!member)
    return "";
  Hasher key;
  key.add(language_name(build.compiler.language)).add_all(build.compiler.launcher).add_all(build.compiler.program);
  key.add_all(member->flags).add(member->form.prelude).add(std::to_string(static_cast<int>(build.form)));
  if (build.link)
    key.add_all(build.linker.launcher).add_all(member->link_flags).add_all(build.link->link_flags);
  return key.digest();
}

std::vector<std::optional<Answer>> answer_together(Invoker& invoker, const std::vector<const Build*>& builds) {
  if (!flag_batch_key(*builds.front()).empty())
    return answer_flags_together(invoker, builds);
  if (!chain_batch_key(*builds.front()).empty())
    return answer_chain(invoker, builds);
  return Batch(invoker, builds).solve();
}

std::string header_search_key(const Build& build) {
  if (build.output_use == OutputUse::always || opening_headers(build.compile.code).empty())
    return "";
  return Hasher()
      .add(language_name(build.compiler.language))
      .add_all(build.compiler.launcher)
      .add_all(build.compiler.program)
      .add_all(search_flags(build))
      .digest();
}

Words absent_headers(Invoker& invoker, const Build& build, const Words& headers) {
  // From here on the invoker notices if one of them appears, even with the cache off.
  invoker.dependencies(build.compiler,
                       {.flags = search_flags(build), .code = "#include <" + join(headers, ">\n#include <") + ">\n"});
  Words absent;
  for (const auto& [header, step] : find_absent_headers(invoker, build.compiler, search_flags(build), headers))
    absent.push_back(header);
  return absent;
}

} // namespace buildprobe::cmake
