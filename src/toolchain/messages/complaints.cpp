// Most compilers go on after a flag that they ignore, and say so in a warning that has no position in the source.
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/lines.hpp"

#include <algorithm>

namespace buildprobe {

namespace {

bool is_general_warning(const MessageLine& line) {
  // The codes of the warnings of cl's driver and of its linker.
  const bool warns = starts_with_any(line.code, {"D9", "LNK4"}) ||
                     contains_any(line.words, {"warning:", "warning :", "(ignoring ", "note: unrecognized command"});
  return warns && !line.has_position;
}

/// Without what it quotes, since the name of a flag can hold any word, as -Wdeprecated-copy does.
std::string own_words(const MessageLine& line) {
  std::string words;
  for (const std::string_view word : split(line.words, ' '))
    if (!starts_with_any(word, {"-", "'", "\"", "`", "‘"}))
      words.append(word).append(" ");
  return words;
}

/// It is about something that works: a flag that is old or new, or replaces or turns off another, or a library named
/// twice.
bool is_harmless(const MessageLine& line) {
  const std::string words = own_words(line);
  // A value that is refused need not be in quotes, as in "unknown -z value: deprecated".
  const bool refuses = contains_any(words, {"unknown", "unrecogni", "unused"});
  return is_one_of(line.code, {"D9025", "D9035", "D9036"}) || line.whole.starts_with("lto-wrapper") ||
         contains_any(line.words, {"duplicate librar", "duplicate -rpath", "in statically linked"}) ||
         (!refuses && contains_any(words, {"overriding", "redefined", " disables "})) ||
         (!refuses && contains_any(words, {"deprecated", "experimental"}) &&
          !contains_any(words, {"ignor", "no effect"}));
}

bool is_complaint(const MessageLine& line) {
  if (is_harmless(line))
    return false;
  return is_one_of(line.code, {"D9002", "D9007", "D9014", "D9024", "D9027", "LNK4044", "LNK4075", "LNK4224"}) ||
         contains_any(own_words(line),
                      {"ignor", "unknown", "unrecogni", "unused", "not support", "unsupported", "conflicts with",
                       "valid for", "no effect", "no longer supported", "not implemented for", "does nothing",
                       "not compatible", "incompatible with", "only useful", "requires", "obsolete", "invalid value"});
}

/// Numbers are left out, since a line may count days or seconds, or hold a process id.
std::string comparable_words(const MessageLine& line) {
  std::string words = line.words;
  std::erase_if(words, [](char letter) { return letter >= '0' && letter <= '9'; });
  return line.code + words;
}

} // namespace

Words general_warnings(std::string_view output) {
  Words warnings;
  for (const MessageLine& line : message_lines(output))
    if (is_general_warning(line) && !is_launcher_message(line.whole) && !line.whole.starts_with("lto-wrapper"))
      append_new(warnings, {std::string(line.whole)});
  return warnings;
}

Words flag_complaints(std::string_view output) {
  Words complaints;
  for (const MessageLine& line : message_lines(output))
    if (is_general_warning(line) && !is_launcher_message(line.whole) && is_complaint(line))
      append_new(complaints, {std::string(line.whole)});
  return complaints;
}

Words added_messages(std::string_view output, std::string_view control_output, const Words& flags) {
  Words known;
  for (const MessageLine& line : message_lines(control_output))
    known.push_back(comparable_words(line));
  Words added;
  for (const MessageLine& line : message_lines(output)) {
    const auto is_named = [&](const std::string& flag) { return quotes_flag(line.whole, flag); };
    const bool names_a_flag = std::any_of(flags.begin(), flags.end(), is_named);
    // Two flags that look like paths draw the same words, so a line that names ours is new unless it is the same line.
    const bool is_known = names_a_flag || !line.code.empty() ? contains(control_output, line.whole)
                                                             : has_word(known, comparable_words(line));
    if (!is_known && !is_launcher_message(line.whole) && (!line.has_position || names_a_flag))
      append_new(added, {std::string(line.whole)});
  }
  return added;
}

MessageWeight weigh_added_message(std::string_view message, Stage stage) {
  const std::vector<MessageLine> lines = message_lines(message);
  if (lines.empty() || is_harmless(lines.front()))
    return MessageWeight::harmless;
  const MessageLine& line = lines.front();
  // A compiler that warns of no place in the source has nothing but the flag to warn of. A linker has other files.
  const bool warns = is_general_warning(line) || (line.has_position && line.words.starts_with("warning"));
  if (warns && (is_complaint(line) || (stage != Stage::link && !line.has_position)))
    return MessageWeight::complaint;
  return MessageWeight::unclear;
}

bool says_flag_is_unused(std::string_view complaint) { return contains(complaint, "unused during compilation"); }

Cause cause_of_complaint(std::string_view complaint) {
  const std::string words = own_words({.words = std::string(complaint)});
  return contains_any(words, {"unknown", "unrecogni", "D9002", "LNK4044"}) ? Cause::unknown_flag : Cause::ignored_flag;
}

bool calls_flag_unknown(std::string_view output, const std::string& flag) {
  const std::string quoted = "'" + flag + "'";
  return contains_any(output, {"unrecognized command-line option " + quoted, "unknown warning option " + quoted,
                               "unknown argument: " + quoted});
}

bool says_flag_is_for_another_language(std::string_view complaint) { return contains(complaint, " is valid for "); }

bool quotes_flag(std::string_view output, const std::string& flag) {
  return contains_any(output, {"'" + flag + "'", ": " + flag + ":"});
}

bool credits_warning_to(std::string_view output, const std::string& flag) { return contains(output, flag + "]"); }

} // namespace buildprobe
