#pragma once

#include "checks/check.hpp"

// The answer to a check of somebody's configure, in a form that can be kept. Unlike a `BuildResult`, it need not come
// from that check's own commands.
namespace buildprobe {

struct Answer {
  enum class Source { compiler, batch, cache, build_system };
  bool builds = false;
  bool compiles = false;
  std::string compile_messages, link_messages;
  std::string program; ///< Its bytes, if the check keeps it.
  Source source = Source::compiler;
  /// Set if the build system built it. `compile_messages` is then its whole output, and this a digest of all else that
  /// the output depends on.
  std::string output_key;

  bool is_silent() const { return compile_messages.empty() && link_messages.empty(); }
};

/// For each of a list of checks; nothing where a batch proved nothing.
using Answers = std::vector<std::optional<Answer>>;

/// What a batch that built says of a member.
Answer passed_in_batch();

std::string encode_answer(const Answer& answer);
std::optional<Answer> decode_answer(std::string_view bytes);

/// What the answer rests on. Files below the check's `movable_folder` count by their place within it.
Inputs inputs_of(Invoker& invoker, const Check& check);

/// Compiles and links one check. Nothing if a tool broke down, or succeeded without writing its file.
std::optional<Answer> answer_alone(Invoker& invoker, const Check& check);

} // namespace buildprobe
