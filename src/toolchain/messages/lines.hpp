#pragma once

#include "base/text.hpp"

// Takes a tool's output apart, for the readers in this folder.
//
// Much of that output is not the tool speaking. It quotes source text, and it names files, whose paths can hold any
// word: a folder `x86_64-unknown-linux`, or a hash that holds one of MSVC's codes. Phrases are therefore looked for
// only in what is left without those.
namespace buildprobe {

struct MessageLine {
  std::string_view whole;
  /// It starts as `file:12:` or `file(12):` does.
  bool has_position = false;
  /// Without that position and without paths.
  std::string words;
  /// Such as C1083, D9002 or LNK2019, which Microsoft's tools give in every human language; empty if it has none.
  std::string code;
  /// The position, where gfortran gave it on a line of its own.
  std::string_view position_above;

  /// `whole`, trimmed, and with that position before it.
  std::string placed_text() const;
};

/// Without the lines that quote or underline source text, that say where the next message lies, or that count messages.
std::vector<MessageLine> message_lines(std::string_view output);

} // namespace buildprobe
