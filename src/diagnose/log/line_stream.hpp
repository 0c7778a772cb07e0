#pragma once
// Cuts a stream of bytes into lines of UTF-8 in constant memory.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace buildprobe {

/// The view lasts for the call. Lines are numbered from 1 by their line feeds.
using LineSink = std::function<void(std::string_view line, std::uint64_t number)>;

/// A carriage return also ends a line, since progress displays put messages after one. Empty lines are left out, and
/// an endless line comes in overlapping pieces.
class LineSplitter {
public:
  explicit LineSplitter(LineSink sink) : sink_(std::move(sink)) {}
  void add(std::string_view text);
  /// Gives the last line if nothing ended it.
  void finish();
  std::uint64_t lines() const { return number_ - 1; }

private:
  void emit(std::string_view line) const;

  LineSink sink_;
  std::string unfinished_;
  std::uint64_t number_ = 1;
};

/// Streams a log in UTF-8, UTF-16 or an 8-bit encoding; "-" is standard input. Returns the number of lines. A file that
/// is missing, empty or no text is an InputError.
std::uint64_t stream_log_lines(const std::string& path, const LineSink& sink);

} // namespace buildprobe
