#include "support/recorded_tools.hpp"

#include "support/paths.hpp"

#include <algorithm>

namespace buildprobe::test {
namespace {

/// What a preprocessor makes of a source whose headers are empty.
std::string preprocessed(std::string_view source) {
  constexpr std::string_view counter = "__COUNTER__";
  std::string text;
  int count = 0;
  for (const std::string_view line : split_lines(source)) {
    if (contains(line, counter))
      text += replace_all(line, counter, std::to_string(count++));
    else if (!line.starts_with('#'))
      text += line;
    text += '\n';
  }
  return text;
}

} // namespace

std::string recorded(const std::string& name) {
  return read_text_file(source_dir() / "tests" / "data" / "recorded" / (name + ".txt"));
}

void RecordedTools::reply(const std::string& trigger, const std::string& recording, int status) {
  const std::lock_guard lock(mutex_);
  replies_.emplace_back(trigger, Outcome{.end = Outcome::End::exited, .code = status, .errors = recorded(recording)});
}

void RecordedTools::hang_on(const std::string& trigger) {
  const std::lock_guard lock(mutex_);
  replies_.emplace_back(trigger, Outcome{.end = Outcome::End::timed_out});
}

std::vector<RecordedTools::Run> RecordedTools::runs() const {
  const std::lock_guard lock(mutex_);
  return runs_;
}

Outcome RecordedTools::run(const Command& command) {
  const Words& words = command.words;
  Outcome outcome{.end = Outcome::End::exited};
  if (has_word(words, "-###"))
    outcome.errors = recorded("gcc-plan");
  if (has_word(words, "-v"))
    outcome.errors = recorded("gcc-include-folders");
  if (!outcome.errors.empty() || has_word(words, "--verbose"))
    return outcome;

  const std::string source =
      read_file(command.folder / "probe.c").value_or(read_file(command.folder / "probe.o").value_or(""));
  if (has_word(words, "-dD")) {
    outcome.output = preprocessed(source);
    return outcome;
  }
  const std::lock_guard lock(mutex_);
  runs_.push_back({command, source});
  const auto fitting = std::find_if(replies_.begin(), replies_.end(), [&](const auto& reply) {
    return contains(join(words, " ") + "\n" + source, reply.first);
  });
  if (fitting != replies_.end())
    outcome = fitting->second;
  if (const auto output = std::find(words.begin(), words.end(), "-o"); outcome.succeeded() && output != words.end())
    write_file(command.folder / output[1], source);
  return outcome;
}

} // namespace buildprobe::test
