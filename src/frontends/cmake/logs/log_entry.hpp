#pragma once
// What CMake leaves in a build folder about its checks, as it stands there. Pure.

#include "format/cmake_cache.hpp"

namespace buildprobe {

enum class CheckKind {
  header,
  function,
  library,
  symbol,
  type_size,
  compiler_flag,
  linker_flag,
  source_compiles,
  source_runs,
  own_compiler, ///< CMake's tests of the compiler, which are no checks of the project.
  other,
};

struct LoggedCheck {
  CheckKind kind = CheckKind::other;
  std::string variable; ///< Empty where the log does not name it.
  std::string subject;  ///< The headers (joined by `;`), function, symbol or type.
  std::string library;
  std::string output; ///< With the commands.
  std::string source; ///< Only logs before CMake 3.26 have it.
  bool built = false;
  std::optional<bool> answer; ///< Where the log tells it.
  Words backtrace;            ///< "FILE:LINE (COMMAND)", innermost first.
};

/// CMakeOutput.log or CMakeError.log, which CMake wrote up to 3.25.
std::vector<LoggedCheck> parse_text_log(std::string_view text);
/// CMakeConfigureLog.yaml, which later versions write.
std::vector<LoggedCheck> parse_yaml_log(std::string_view text);

} // namespace buildprobe
