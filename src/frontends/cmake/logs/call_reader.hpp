#pragma once
// The YAML log says where a check was called, and not with what. This reads the call in the project's files.

#include "format/cmake_listfile.hpp"

#include <map>

namespace buildprobe::cmake {

struct RecoveredArguments {
  Words values;
  /// No `set` was consulted. Otherwise a branch may have given a variable another value than the one we took.
  bool certain = true;
};

/// Follows variables through `set` and the parameters of macros and functions. It does not run the project.
class CallReader {
public:
  /// Relative paths in backtraces start at `source_folder`.
  explicit CallReader(std::string source_folder) : source_folder_(std::move(source_folder)) {}

  /// The first `count` arguments of the call in frame `frame`; nothing if one of them cannot be known.
  std::optional<RecoveredArguments> arguments(const Words& backtrace, std::size_t frame, std::size_t count);

  /// The last value that the call's own file gave a variable before the call; nothing if there is none that we know.
  std::optional<std::string> variable(const Words& backtrace, const std::string& name);
  /// A backtrace of one frame for the only check in the project that is given this variable by name; else empty.
  Words find_check(const std::string& variable);

private:
  void index_checks();
  struct Place {
    const Words* backtrace = nullptr;
    std::size_t frame = 0;
    const std::vector<ListfileCall>* calls = nullptr;
    std::size_t call = 0;
  };
  std::optional<Place> locate(const Words& backtrace, std::size_t frame);
  std::optional<Words> values_at(const Place& place, std::size_t skip, std::size_t count);
  std::optional<std::string> expand(std::string_view text, const Place& place);
  std::optional<std::string> look_up(const std::string& name, Place place);
  std::optional<std::string> assigned_by(const std::string& name, const Place& place);

  std::string source_folder_;
  std::map<std::string, std::vector<ListfileCall>> files_;
  std::optional<std::map<std::string, Words>> frames_by_variable_;
  bool certain_ = true;
  int steps_left_ = 0;
};

} // namespace buildprobe::cmake
