#include "model/names.hpp"

#include "model/language.hpp"

namespace buildprobe {

template <>
const Words& names_of<Language>() {
  static const Words names = [] {
    Words all;
    for (const LanguageInfo& row : languages())
      all.push_back(row.name);
    return all;
  }();
  return names;
}

template <>
const Words& names_of<DialectId>() {
  static const Words names{"gnu", "cl", "nvcc"};
  return names;
}

template <>
const Words& names_of<ValueSource>() {
  static const Words names{"output", "symbol", "data", "link"};
  return names;
}

template <>
const Words& names_of<Stage>() {
  static const Words names{"preprocess", "compile", "link", "run"};
  return names;
}

template <>
const Words& names_of<Builds>() {
  static const Words names{"yes", "no", "unknown", "error"};
  return names;
}

template <>
const Words& names_of<Runs>() {
  static const Words names{"", "yes", "no", "wrong", "unknown", "error"};
  return names;
}

template <>
const Words& names_of<Cause>() {
  static const Words names{"",
                           "unknown-flag",
                           "ignored-flag",
                           "compiler-rejects",
                           "assembler-rejects",
                           "missing-tool",
                           "missing-header",
                           "missing-library",
                           "missing-symbol",
                           "other-architecture",
                           "user-flags",
                           "needs-failed",
                           "cpu-lacks-feature",
                           "no-runner",
                           "cannot-execute",
                           "loader-fails",
                           "crash",
                           "wrong-result",
                           "unstable-result",
                           "timeout",
                           "compiler-crash"};
  return names;
}

template <>
const Words& names_of<Severity>() {
  static const Words names{"error", "warning", "note"};
  return names;
}

template <>
const Words& names_of<ProbeKind>() {
  static const Words names{"payload", "feature", "instruction-set", "driver"};
  return names;
}

std::string language_key(Language language) { return info_of(language).key; }

} // namespace buildprobe
