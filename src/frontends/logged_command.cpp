#include "frontends/logged_command.hpp"

#include "model/language.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Such a flag would draw a warning from Clang in a command that only compiles.
bool is_only_for_links(const Words& group) {
  const OptionMatch option = find_option(group[0]);
  return option.tool == Tool::linker || option.role == FlagRole::library ||
         option.argument == Argument::library_folder || starts_with_any(group[0], {"-Wl,", "-Xlinker", "-fuse-ld="}) ||
         is_one_of(group[0], {"-shared", "-rdynamic", "-pie", "-no-pie", "-s"}) || group[0].starts_with("-static");
}

} // namespace

std::optional<LoggedCommand> read_logged_command(const Words& words, const std::string& source) {
  const std::optional<Language> language = language_of_file(source);
  if (!language || !is_c_or_cxx(*language))
    return std::nullopt;
  LoggedCommand command;
  auto word = words.begin();
  for (; word != words.end() && !word->starts_with('-') && *word != source; ++word)
    if (!is_launcher(*word))
      command.compiler.push_back(*word);
  if (command.compiler.empty())
    return std::nullopt;

  Check& check = command.check;
  check.compiler.language = *language;
  check.last_stage = Stage::link;
  Words flags;
  for (; word != words.end(); ++word) {
    if (*word == "-o" && word + 1 != words.end())
      ++word;
    else if (is_one_of(*word, {"-c", "-E"}))
      check.last_stage = Stage::compile;
    else if (*word != source)
      flags.push_back(*word);
  }
  if (has_word(words, "-E"))
    check.compile.depth = Depth::preprocess;
  if (has_trait(flags, makes_no_object))
    check.last_stage = Stage::compile;
  if (!check.links()) {
    check.compile.flags = flags;
    check.link.flags = filter_flags(flags, [](const Words& group) { return !has_trait(group, makes_no_object); });
    return command;
  }
  check.compile.flags = filter_flags(flags, [](const Words& group) { return !is_only_for_links(group); });
  check.link = {.flags = check.compile.flags, .link_flags = filter_flags(flags, is_only_for_links)};
  return command;
}

bool adopt_compiler(const LoggedCommand& command, ToolchainRequest& request) {
  const LanguageInfo& language = info_of(command.check.compiler.language);
  if ((request.*language.command).empty()) {
    if (request.cc.empty() && request.cxx.empty())
      append_new_flags(request.ldflags, command.check.link.link_flags);
    request.*language.command = command.compiler;
    append_new_flags(request.*language.flags, command.check.compile.flags);
  }
  return request.*language.command == command.compiler;
}

void mark_tested_flags(Check& check, const Words& flags) {
  const auto is_tested = [&](const Words& group) { return has_word(flags, group[0]); };
  const auto is_setting = [&](const Words& group) { return !is_tested(group); };
  const Words for_link = filter_flags(check.link.link_flags, is_tested);
  const Words for_compile = filter_flags(check.compile.flags, is_tested);
  if (!for_link.empty()) {
    check.kind = CheckKind::linker_flag;
    check.tested_flags = for_link;
    check.link.link_flags = filter_flags(check.link.link_flags, is_setting);
    append(check.link.flags, for_link);
  } else if (!for_compile.empty()) {
    check.kind = CheckKind::compiler_flag;
    check.tested_flags = for_compile;
    check.compile.flags = concat(filter_flags(check.compile.flags, is_setting), for_compile);
  }
}

std::string reason_of_failure(const JournalEntry& entry) {
  const std::string& messages = entry.answer.compile_messages;
  if (entry.answer.builds && entry.check.last_stage == Stage::run)
    return "its program was built, and failed when it ran";
  return decisive_line(messages + entry.answer.link_messages);
}

} // namespace buildprobe
