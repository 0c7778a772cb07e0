#pragma once

#include "frontends/cmake/intercept/recipe.hpp"

namespace buildprobe::cmake {

struct Answer {
  enum class Source { compiler, batch, cache, cmake };
  bool builds = false;
  bool compiles = false;
  std::string compile_messages, link_messages;
  std::string program;
  Source source = Source::compiler;
  /// Set if CMake built it. `compile_messages` is then CMake's whole output, and this all else that it depends on.
  std::string output_key;

  bool is_silent() const { return compile_messages.empty() && link_messages.empty(); }
};

std::string encode_answer(const Answer& answer);
std::optional<Answer> decode_answer(std::string_view bytes);

/// A digest of the outside files and tools that the answer rests on, or nothing if they cannot be known.
std::optional<std::string> dependencies_of(Invoker& invoker, const Build& build);

/// Compiles and links one check. Nothing if a tool broke down.
std::optional<Answer> answer_alone(Invoker& invoker, const Build& build);

} // namespace buildprobe::cmake
