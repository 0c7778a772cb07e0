#include "support/paths.hpp"

#include "base/host.hpp"

namespace buildprobe::test {

fs::path source_dir() { return to_path(BUILDPROBE_SOURCE_DIR); }

fs::path binary_dir() { return to_path(BUILDPROBE_BINARY_DIR); }

fs::path tools_dir() {
  const auto chosen = environment_variable("BUILDPROBE_TOOLS");
  return chosen ? fs::absolute(to_path(*chosen)) : source_dir() / ".tools";
}

} // namespace buildprobe::test
