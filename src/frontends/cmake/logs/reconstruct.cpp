#include "frontends/cmake/logs/reconstruct.hpp"

#include "base/files.hpp"
#include "base/quote.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

// These programs draw the same warnings as CMake's own, since a warning is often what went wrong.
std::string includes_of(std::string_view headers) {
  std::string text;
  for (const std::string_view header : split(headers, ';'))
    if (!header.empty())
      text += "#include <" + std::string(header) + ">\n";
  return text;
}

std::string function_program(const std::string& name) {
  return "#ifdef __cplusplus\nextern \"C\"\n#endif\nchar " + name + "(void);\nint main(int count, char** words) {\n  " +
         name + "();\n  return count > 1000 ? words[0][0] : 0;\n}\n";
}

std::string symbol_program(const std::string& name, std::string_view headers) {
  return includes_of(headers) + "int main(int count, char** words) {\n  (void)words;\n#ifdef " + name +
         "\n  return count - 1;\n#else\n  return ((int*)&" + name + ")[count];\n#endif\n}\n";
}

std::string headers_in(std::string_view source) {
  Words headers;
  for (const std::string_view line : split_lines(source))
    if (line.starts_with("#include <") && line.ends_with('>'))
      headers.emplace_back(line.substr(10, line.size() - 11));
  return join(headers, ";");
}

bool has_group(const Words& flags, const Words& group) {
  return std::search(flags.begin(), flags.end(), group.begin(), group.end()) != flags.end();
}

/// Takes the last occurrence of each flag, since the user may have given the tested flag too.
void remove_from_end(Words& flags, const Words& removed) {
  for (const Words& group : group_flags(removed))
    if (const auto last = std::find_end(flags.begin(), flags.end(), group.begin(), group.end()); last != flags.end())
      flags.erase(last, last + static_cast<std::ptrdiff_t>(group.size()));
}

void name_flag_question(RecordedCheck& check) {
  const bool is_c = check.commands.language == Language::c;
  const std::string flags = quote_command(check.tested_flags);
  if (check.kind == CheckKind::compiler_flag && !flags.empty())
    check.question = (is_c ? "flag:" : "cxxflag:") + flags;
  else if (is_c && !flags.empty())
    check.question = "ldflag:" + flags;
}

/// A flag check gives its flags to the compile alone, after all others.
void separate_tested_flags(RecordedCheck& check, const Words& user_flags, const Words& user_link_flags) {
  LoggedCommands& commands = check.commands;
  Words added = commands.compile_flags;
  remove_from_end(added, commands.shows_link ? commands.link_flags : user_flags);
  added = filter_flags(added, [](const Words& group) { return !starts_with_any(group[0], {"-D", "-I", "-isystem"}); });
  while (added.size() > 1 && starts_with_any(added.front(), {"-std=", "-fPIE"}))
    added.erase(added.begin());
  if (check.kind == CheckKind::compiler_flag && !added.empty()) {
    check.tested_flags = added;
    remove_from_end(commands.compile_flags, added);
    name_flag_question(check);
    return;
  }
  check.kind = CheckKind::linker_flag;
  check.tested_flags = filter_flags(commands.link_flags, [&](const Words& group) {
    return !has_group(commands.compile_flags, group) && !has_group(user_link_flags, group) &&
           !starts_with_any(group[0], {"-rdynamic", "-Wl,-search_paths_first", "-Wl,-headerpad"});
  });
  remove_from_end(commands.link_flags, check.tested_flags);
  name_flag_question(check);
}

/// Argument `index` of the project's call, which is the outermost of those that CMake's modules pass it through.
std::optional<std::string> called_with(const LoggedCheck& logged, std::initializer_list<std::string_view> commands,
                                       std::size_t index, RecordedCheck& check, ConfigureContext& context) {
  for (std::size_t frame = 0; frame < logged.backtrace.size(); ++frame) {
    const std::string call = to_lower(logged.backtrace[frame]);
    if (std::none_of(commands.begin(), commands.end(),
                     [&](std::string_view name) { return call.ends_with("(" + std::string(name) + ")"); }))
      continue;
    const auto arguments = context.calls.arguments(logged.backtrace, frame, index + 1);
    if (!arguments)
      break;
    check.is_exact = arguments->certain;
    return arguments->values[index];
  }
  return std::nullopt;
}

void recover_symbol(const LoggedCheck& logged, RecordedCheck& check, ConfigureContext& context) {
  const std::optional<std::string> headers =
      logged.source.empty() ? called_with(logged, {"check_symbol_exists", "check_cxx_symbol_exists"}, 1, check, context)
                            : headers_in(logged.source);
  if (!headers)
    return;
  check.source = symbol_program(logged.subject, *headers);
  if (!headers->empty() && !contains(*headers, ";"))
    check.question = "symbol:" + logged.subject + "@" + *headers;
}

void recover_header(const LoggedCheck& logged, RecordedCheck& check, const ConfigureContext& context) {
  std::string headers = logged.subject;
  if (const auto cached = context.cache.find(logged.variable);
      cached != context.cache.end() && cached->second.help.starts_with("Have include"))
    headers = cached->second.help.substr(cached->second.help.find(' ', std::string_view("Have ").size()) + 1);
  if (contains(headers, "..."))
    return;
  check.source = includes_of(headers) + "int main(void) { return 0; }\n";
  if (!contains(headers, ";"))
    check.question = "header:" + headers;
}

void recover_program(const LoggedCheck& logged, RecordedCheck& check, ConfigureContext& context) {
  // The project gave a pattern for the output, which no log records.
  if (logged.built && !check.answer && logged.kind != CheckKind::source_runs)
    return;
  std::optional<std::string> source = logged.source;
  if (logged.source.empty())
    source = called_with(
        logged,
        {"check_c_source_compiles", "check_cxx_source_compiles", "check_c_source_runs", "check_cxx_source_runs"}, 0,
        check, context);
  if (!source)
    source = called_with(logged, {"check_source_compiles", "check_source_runs"}, 1, check, context);
  check.source = source.value_or("");
  check.commands.compile_flags.push_back("-D" + logged.variable);
}

void recover_source(const LoggedCheck& logged, RecordedCheck& check, ConfigureContext& context) {
  const std::string& path = check.commands.source_path;
  switch (logged.kind) {
  case CheckKind::header: recover_header(logged, check, context); break;
  case CheckKind::symbol: recover_symbol(logged, check, context); break;
  case CheckKind::source_compiles:
  case CheckKind::source_runs: recover_program(logged, check, context); break;
  case CheckKind::library:
    if (!check.commands.shows_link)
      check.commands.libraries.push_back(contains(logged.library, "/") ? logged.library : "-l" + logged.library);
    [[fallthrough]];
  case CheckKind::function:
    check.source = function_program(logged.subject);
    check.question = "function:" + logged.subject;
    break;
  case CheckKind::type_size:
    check.source = logged.source;
    if (check.source.empty()) {
      check.source = includes_of("sys/types.h;stdint.h;stddef.h") + "int main(void) { return sizeof(" + logged.subject +
                     ") == 0; }\n";
      check.is_exact = false;
    }
    break;
  case CheckKind::compiler_flag:
  case CheckKind::linker_flag: check.source = "int main(void) { return 0; }\n"; break;
  default:
    // A project's own try_compile, of a file that is still there.
    if (!logged.backtrace.empty() && !contains(logged.output, "[3/") && file_state(path).kind == FileState::Kind::file)
      check.source = "#include " + quote_c(path) + "\n";
    check.is_exact = false;
    check.answer = logged.built;
  }
}

/// Fills in the commands that the log left out, from the user's flags and the project's CMAKE_REQUIRED_ variables.
void infer_commands(const LoggedCheck& logged, const Words& call, RecordedCheck& check, ConfigureContext& context) {
  LoggedCommands& commands = check.commands;
  const auto required = [&](const std::string& name, const std::string& prefix) {
    std::string list = context.calls.variable(call, "CMAKE_REQUIRED_" + name).value_or("");
    if (prefix.empty())
      list = replace_all(list, " ", ";");
    Words words;
    for (const std::string_view element : split(list, ';')) {
      const bool is_complete = element.starts_with('-') || (prefix == "-l" && contains(element, "/"));
      if (!element.empty() && !contains(element, "::"))
        words.push_back((is_complete ? "" : prefix) + std::string(element));
    }
    return words;
  };
  const Words& user_flags = commands.language == Language::c ? context.request.cflags : context.request.cxxflags;
  commands.compile_flags = concat(concat(required("DEFINITIONS", ""), required("INCLUDES", "-I")),
                                  concat(concat(user_flags, required("FLAGS", "")), commands.compile_flags));
  if (!commands.shows_link) {
    append(commands.link_flags, concat(required("FLAGS", ""), required("LINK_OPTIONS", "")));
    append(commands.libraries, required("LIBRARIES", "-l"));
  }
  check.is_exact = commands.shows_link && (logged.kind == CheckKind::function || logged.kind == CheckKind::library);
}

/// Takes the flag from the project's call. Where there is none to find, the check is left without one.
void infer_tested_flags(const Words& call, RecordedCheck& check, ConfigureContext& context) {
  const std::string name = call.empty() ? "" : call.front().substr(call.front().rfind('('));
  const bool names_language = is_one_of(name, {"(check_compiler_flag)", "(check_linker_flag)"});
  const auto arguments =
      name.ends_with("_flag)") ? context.calls.arguments(call, 0, names_language ? 2 : 1) : std::nullopt;
  if (!arguments || contains_any(arguments->values.back(), {"\"", "'", "LINKER:", "SHELL:"}))
    return;
  check.tested_flags = split_words(replace_all(arguments->values.back(), ";", " "));
  check.kind = name == "(check_linker_flag)" ? CheckKind::linker_flag : CheckKind::compiler_flag;
  name_flag_question(check);
}

} // namespace

bool cmake_sees_refusal(std::string_view output) {
  const auto follows = [&](std::string_view first, std::string_view second) {
    const std::size_t start = output.find(first);
    return start != std::string_view::npos && contains(output.substr(start + first.size()), second);
  };
  return follows("nrecognized ", "option") || follows("unknown ", "option") || follows("option", "not supported") ||
         follows("optimization flag ", " not supported") || follows("switch ", " is no longer supported") ||
         follows(" is valid for ", " but not for C") || follows("-Werror=", " is not valid for C") ||
         contains_any(output, {"Unknown option", "unknown argument ignored", "warning D9002"});
}

std::optional<RecordedCheck> reconstruct(const LoggedCheck& logged, LoggedCommands commands,
                                         ConfigureContext& context) {
  const bool is_c = commands.language == Language::c;
  const bool tests_flags = logged.kind == CheckKind::compiler_flag || logged.kind == CheckKind::linker_flag;
  const Words& user_flags = is_c ? context.request.cflags : context.request.cxxflags;
  const auto is_setting = [&](const Words& group) {
    return group[0] != "-D" + logged.variable && !group[0].starts_with("-DCHECK_FUNCTION_EXISTS=");
  };
  commands.compile_flags = filter_flags(commands.compile_flags, is_setting);
  commands.link_flags =
      commands.shows_link ? filter_flags(commands.link_flags, is_setting) : concat(user_flags, context.request.ldflags);
  RecordedCheck check{.kind = logged.kind,
                      .variable = logged.variable,
                      .answer = logged.built && !(tests_flags && cmake_sees_refusal(logged.output)),
                      .output = logged.output,
                      .commands = std::move(commands)};
  if (logged.answer)
    check.answer = *logged.answer;
  else if (const auto cached = context.cache.find(logged.variable);
           cached != context.cache.end() && cached->second.help == "Test " + logged.variable)
    check.answer = check.answer && cached->second.is_true();
  recover_source(logged, check, context);
  if (!is_c)
    check.question.clear();
  const Words call = check.commands.shows_compile ? Words{} : context.calls.find_check(logged.variable);
  if (!check.commands.shows_compile)
    infer_commands(logged, call, check, context);
  if (tests_flags && (check.commands.shows_compile || check.commands.shows_link))
    separate_tested_flags(check, user_flags, context.request.ldflags);
  else if (tests_flags)
    infer_tested_flags(call, check, context);
  if (tests_flags && check.answer && !check.commands.shows_compile && check.tested_flags.empty())
    return std::nullopt;
  return check.source.empty() ? std::nullopt : std::optional(std::move(check));
}

} // namespace buildprobe
